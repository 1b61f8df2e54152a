"""Finds what there is to time, so that a new page, API read, command or task is timed too."""

import re
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode
from uuid import uuid4

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.core.management import call_command, get_commands
from django.test import Client, RequestFactory
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator

from accounts.models import User
from accounts.tokens import access_token_for
from backoffice.files.downloads import DOWNLOADS
from benchmarks.scale.inputs import Inputs
from benchmarks.scale.records import BUYER, OWNER
from shop.celery import app

_RECORD_PAGES = ("change", "history", "delete")
_NOT_RUN = {
    **dict.fromkeys(["up", "web", "worker", "beat"], "it runs until it is stopped"),
    "rush": "it makes a shop of its own",
    "restore": "it replaces the shop",
}
_BY_COLUMN = ("slug", "handle", "code", "number")


class Item(NamedTuple):
    name: str  # The same in both shops.
    run: Callable[[], str] | str  # Gives "ok" or what went wrong. A text says why it is not run.
    input: str = ""
    is_repeatable: bool = True


class Survey:
    def __init__(self, seed: int, folder: Path) -> None:
        self._inputs, self._folder = Inputs(seed), folder
        self._owner = User.objects.get(email=OWNER)
        self._staff, self._buyer = _client_of(self._owner), _client_of(self._inputs.buyer)

    def items(self) -> Iterator[Item]:
        """Those that change the shop come last."""
        for find in (self._admin, self._pages, self._api, self._downloads, self._commands, _tasks):
            yield from find()

    def _admin(self) -> Iterator[Item]:
        request = RequestFactory().get("/")
        request.user = self._owner
        for model in filter(admin.site.is_registered, apps.get_models()):
            page, opts = admin.site.get_model_admin(model), model._meta
            route, name = f"admin:{opts.app_label}_{opts.model_name}", f"admin {opts.label_lower}"
            listing, get = reverse(f"{route}_changelist"), partial(_get, self._staff)
            yield get(f"{name} list", listing)
            if page.list_filter:
                yield get(f"{name} list with counts", f"{listing}?_facets=1")
            for kind, word in self._inputs.words(name).items() if page.search_fields else ():
                url = f"{listing}?{urlencode({'q': word})}"
                yield get(f"{name} search, {kind}", url)
                yield get(f"{name} search with counts, {kind}", f"{url}&_facets=1")
            if page.has_add_permission(request):
                yield get(f"{name} add", reverse(f"{route}_add"))
            records = self._inputs.records(model)
            for view in _RECORD_PAGES[: 3 if page.has_delete_permission(request) else 2]:
                for kind, record in records.items():
                    yield get(
                        f"{name} {view}, {kind}", reverse(f"{route}_{view}", args=[record.pk])
                    )
            if records and "delete_selected" in page.get_actions(request):
                form = {"action": "delete_selected", "index": 0, "select_across": 1}
                form["_selected_action"] = records["first"].pk
                yield Item(f"{name} delete all", partial(_ask, self._staff.post, listing, form))
                most = page.get_queryset(request)[: getattr(page, "most_deleted_at_once", 1000)]
                form = {"action": "delete_selected", "_selected_action": [row.pk for row in most]}
                yield Item(f"{name} delete most", partial(_ask, self._staff.post, listing, form))

    def _pages(self) -> Iterator[Item]:
        for route, parameters in _routes(get_resolver().url_patterns):
            if re.search(rf"^admin:.*_(changelist|add|{'|'.join(_RECORD_PAGES)})$", route):
                continue
            # A parameter that names no model belongs to the one in the route's name.
            words = re.split("[:_]", route)[::-1]
            found = self._arguments(parameters, words, own=not route.startswith("admin"))
            for kind, arguments in found.items():
                url = reverse(route, kwargs=arguments)
                client = self._staff if url.startswith(("/admin/", "/preview/")) else self._buyer

                yield _get(client, f"page {route}{kind}", url)
            if not found:
                yield Item(f"page {route}", f"nothing is known to fill in {', '.join(parameters)}")
        for kind, word in self._inputs.words("storefront").items():
            yield _get(self._buyer, f"page search, {kind}", f"/?{urlencode({'q': word})}")

    def _api(self) -> Iterator[Item]:
        schema = SchemaGenerator().get_schema(public=True)
        for path, methods in schema["paths"].items():
            if "get" not in methods:
                continue
            is_staff = "/staff/" in path
            client = _client_of(self._owner if is_staff else self._inputs.buyer, by_token=True)
            words = path.partition("{")[0].split("/")[::-1]
            found = self._arguments(re.findall(r"{(\w+)}", path), words, own=not is_staff)
            for kind, arguments in found.items():
                url = path.format(**arguments)
                yield _get(client, f"api {path}{kind}", url)
                for label, query in self._queries(path, methods["get"].get("parameters", [])):
                    yield _get(client, f"api {path}{kind} by {label}", f"{url}?{urlencode(query)}")
            if not found:
                yield Item(f"api {path}", "nothing is known to fill it in")

    def _queries(self, path: str, parameters: list[Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each search, and each value of a filter or an ordering that lists its values."""
        for parameter in (each for each in parameters if each.get("in") == "query"):
            name, schema = parameter["name"], parameter["schema"]
            values = {str(each): each for each in schema.get("items", schema).get("enum", [])}
            for kind, value in (self._inputs.words(path) if name == "search" else values).items():
                yield f"{name}, {kind}", {name: value}

    def _arguments(self, names: list[str], words: list[str], *, own: bool) -> dict[str, Any]:
        """The ways to fill in an address, by what each adds to the item's name."""
        if len(names) != 1:
            return {} if names else {"": {}}
        [name] = names
        if not (model := next(filter(None, map(self._inputs.model_called, [name, *words])), None)):
            return {}
        column = name if name in _BY_COLUMN else "pk"
        records = self._inputs.records(model, own=own).items()
        return {f", {kind}": {name: getattr(record, column)} for kind, record in records}

    def _downloads(self) -> Iterator[Item]:
        for name in DOWNLOADS:
            form = {"download": name, "form_token": uuid4(), "month": _this_month()}
            send = partial(_ask, self._staff.post, reverse("admin:shop_exports"), form)
            yield Item(f"download {name}", send, is_repeatable=False)

    def _commands(self) -> Iterator[Item]:
        def file(name: str) -> str:
            return str(self._folder / name)

        # Each import reads what an export wrote, and so comes after it.
        arguments = {
            "backup": [file("backup")],
            "export_money": ["--month", _this_month()],
            "pick_list": ["--reprint"],
            "import_products": [file("export_products")],
            "import_stock": [file("export_stock")],
            "import_tracking": [file("pick_list")],
            "reset_two_step": [BUYER],
            "sandbox": ["dispute", "1"],
        }
        ours = [name for name, owner in get_commands().items() if _is_ours(owner)]
        for name in sorted(ours, key=lambda name: (name.startswith("import"), name)):
            output = self._folder / (name if name != "backup" else "backup.txt")
            run = _NOT_RUN.get(name) or partial(_command, name, arguments.get(name, []), output)
            yield Item(f"command {name}", run, is_repeatable=False)


def _tasks() -> Iterator[Item]:
    def run(task: Callable[[], object]) -> str:
        task()
        return "ok"

    app.loader.import_default_modules()
    for name, task in sorted(app.tasks.items()):
        if not name.startswith("celery."):
            yield Item(f"task {name}", partial(run, task), is_repeatable=False)


def _routes(patterns: Any, prefix: str = "", outer: Any = ()) -> Iterator[tuple[str, list[str]]]:
    """Each named address, with the names of its parameters."""
    for each in patterns:
        parameters = [*outer, *each.pattern.regex.groupindex]
        if isinstance(each, URLResolver):
            inner = f"{prefix}{each.namespace}:" if each.namespace else prefix
            if not str(each.pattern).startswith(("api/", "_allauth/")):
                yield from _routes(each.url_patterns, inner, parameters)
        elif each.name:
            yield prefix + each.name, parameters


def _is_ours(app_name: str) -> bool:
    return (Path(__file__).parents[2] / app_name).is_dir()


def _this_month() -> str:
    return f"{timezone.localdate():%Y-%m}"


def _client_of(user: User, *, by_token: bool = False) -> Client:
    host = {"Host": settings.ALLOWED_HOSTS[0]}
    if by_token:
        return Client(headers=host | {"Authorization": f"Bearer {access_token_for(user)}"})
    client = Client(headers=host)
    client.force_login(user)
    return client


def _get(client: Client, name: str, url: str) -> Item:
    return Item(name, partial(_ask, client.get, url), f"`{url}`")


def _ask(send: Callable[..., Any], url: str, form: Any = None) -> str:
    answer = send(url, form)
    answer.getvalue()  # A download does its work as it is read.
    return "ok" if answer.status_code == 200 else f"status {answer.status_code}"


def _command(name: str, arguments: list[str], output: Path) -> str:
    with output.open("w") as file, redirect_stdout(file):
        call_command(name, *arguments, stderr=StringIO())
    return "ok"
