"""The way of a request: a kept page, or else its body, and then a batch or a thread for Django."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from io import BytesIO

from django.core.handlers.wsgi import WSGIRequest
from granian.rsgi import HTTPProtocol, ProtocolClosed, Scope

from core.cdn import guard_request
from core.errors import Crowded, ShopError
from core.languages import in_language, language_of
from core.refusals import refusal_response
from core.trace_ids import HEADER, trace_id_for
from core.uploads.pictures import PATH as UPLOADS_PATH
from server.answers import STREAMED_STATUS, Answer, WSGIApplication, call_django, send
from server.bodies import receive_body
from server.environ import Environ, environ_of
from server.page_cache import PageCache
from server.priorities import Priority, priority_of
from server.request_counts import CRASHED, HUNG_UP, KEPT, RequestTally, kind_of
from server.shortcut import Shortcut
from server.thread_pools import ThreadPools

logger = logging.getLogger(__name__)


class Application:
    def __init__(self, django: WSGIApplication, shortcut: Shortcut | None = None) -> None:
        self._django, self._pages, self._pools = django, PageCache(self._renew), ThreadPools()
        self._shortcut = shortcut or Shortcut({})
        self._uploads = PageCache(self._renew)  # Apart, so that photos cannot push pages out.
        self._tally = RequestTally()

    async def __rsgi__(self, scope: Scope, protocol: HTTPProtocol) -> None:
        environ = environ_of(scope)
        kind, status = None, HUNG_UP
        try:
            status, was_kept = await self._answer(environ, protocol)
            kind = KEPT if was_kept else None
        except ProtocolClosed:
            pass  # The client hung up while it was sending its body.
        except Exception:
            status = CRASHED
            request = {"request_id": trace_id_for(environ)}
            logger.exception("A request failed outside Django.", extra=request)
            raise
        finally:
            self._tally.add(kind or kind_of(environ), status, environ["rushcart.arrived_at"])

    async def _answer(self, environ: Environ, protocol: HTTPProtocol) -> tuple[int, bool]:
        """Returns the status that was sent, and whether the answer was a kept one."""
        copies = self._uploads if environ["PATH_INFO"].startswith(UPLOADS_PATH) else self._pages
        try:
            guard_request(environ)
            if answer := await copies.get(environ):
                _send_traced(answer, environ, protocol)
                return answer.status, True
            await receive_body(environ, protocol)
            if answer := await self._shortcut.get(environ, self._pools):
                _send_traced(answer, environ, protocol)
            elif answer := await self._ask_django(environ, protocol):
                send(answer, environ, protocol)
                copies.offer(environ, answer)
                self._shortcut.offer(environ, answer)
        except ShopError as refusal:
            environ.setdefault("wsgi.input", BytesIO())
            send(answer := _refuse(environ, refusal), environ, protocol)
        finally:
            if "wsgi.input" in environ:
                environ["wsgi.input"].close()
        return answer.status if answer else environ[STREAMED_STATUS], False

    async def _ask_django(self, environ: Environ, protocol: HTTPProtocol) -> Answer | None:
        priority = priority_of(
            environ["REQUEST_METHOD"], environ["PATH_INFO"], environ.get("HTTP_COOKIE", "")
        )
        work = partial(call_django, self._django, environ, protocol, asyncio.get_running_loop())
        return await self._pools.run(priority, work)

    async def _renew(self, environ: Environ) -> Answer | None:
        work = partial(call_django, self._django, environ, None, asyncio.get_running_loop())
        with suppress(Crowded):
            return await self._pools.run(Priority.SHARED_PAGES, work)
        return None


def _send_traced(answer: Answer, environ: Environ, protocol: HTTPProtocol) -> None:
    """For an answer that has not come through the middleware."""
    answer.headers.append((HEADER, trace_id_for(environ)))
    send(answer, environ, protocol)


def _refuse(environ: Environ, refusal: ShopError) -> Answer:
    has_default_words = refusal.detail == refusal.default_detail
    with in_language(language_of(environ)):
        if has_default_words:  # It was raised where no request's language is active.
            refusal.detail = str(refusal.default_detail)
        response = refusal_response(WSGIRequest(environ), refusal)
    response[HEADER] = trace_id_for(environ)
    return Answer(response.status_code, list(response.items()), response.content)
