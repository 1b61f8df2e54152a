from django.http import HttpResponse

from shop import middleware


def test_a_request_past_the_most_at_once_is_refused_until_another_ends(monkeypatch, rf):
    monkeypatch.setattr(middleware, "MOST_AT_ONCE", 1)
    meanwhile = []

    def view(request):
        if request.path == "/slow":
            meanwhile.append(handle(rf.get("/")))
        return HttpResponse()

    handle = middleware.shed_load(view)
    assert handle(rf.get("/slow")).status_code == 200
    assert [(each.status_code, each["Retry-After"]) for each in meanwhile] == [(503, "2")]
    assert handle(rf.get("/")).status_code == 200
