"""The shop makes its tokens itself, so Django must go on accepting them, and only them."""

from django.http import HttpResponse
from django.middleware import csrf

from storefront.csrf_tokens import get_token


def accepted(rf, *, cookie, token):
    request = rf.post("/", {"csrfmiddlewaretoken": token})
    request.COOKIES["csrftoken"] = cookie
    middleware = csrf.CsrfViewMiddleware(lambda request: HttpResponse())
    return middleware.process_view(request, lambda request: None, (), {}) is None


def test_a_token_opens_only_its_own_cookie(rf):
    mine, theirs = rf.get("/"), rf.get("/")
    token, _ = get_token(mine), get_token(theirs)

    assert mine.META["CSRF_COOKIE_NEEDS_UPDATE"]
    assert accepted(rf, cookie=mine.META["CSRF_COOKIE"], token=token)
    assert not accepted(rf, cookie=theirs.META["CSRF_COOKIE"], token=token)


def test_each_token_hides_djangos_secret_under_a_new_mask(rf):
    request = rf.get("/")
    csrf.get_token(request)
    secret = request.META["CSRF_COOKIE"]
    tokens = {get_token(request) for _ in range(100)}

    assert len(tokens) == 100
    assert all(accepted(rf, cookie=secret, token=each) and secret not in each for each in tokens)
    assert all(len(set(place)) > 20 for place in zip(*tokens, strict=True))
