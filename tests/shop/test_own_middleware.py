import pytest

from shop.testing.factories import make_variant
from shop.testing.shopping import post_order


class Stamp:
    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        response = self.get_response(request)
        response["X-Stamp"] = request.stamp
        return response

    def process_view(self, request, view, args, kwargs):
        request.stamp = "seen"


@pytest.mark.parametrize("position", [0, 99], ids=["first", "last"])
def test_a_shops_own_middleware_sees_api_requests(settings, api, position):
    settings.MIDDLEWARE = middleware = list(settings.MIDDLEWARE)
    middleware.insert(position, f"{__name__}.Stamp")
    api.handler.enforce_csrf_checks = True
    placed, lost = post_order(api, make_variant()), api.post("/api/v1/orders")
    assert (placed.status_code, placed["X-Stamp"]) == (201, "seen")
    assert (lost.status_code, lost.json()["code"], lost["X-Stamp"]) == (404, "not_found", "seen")
