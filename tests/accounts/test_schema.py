import pytest
import requests
import schemathesis
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator

APP = "/_allauth/app/v1/"


@pytest.fixture(scope="module")
def schema():
    return SchemaGenerator().get_schema(public=True)


def test_the_schema_has_the_sign_in_routes_that_exist(schema):
    routes = {path.removeprefix(APP) for path in schema["paths"] if path.startswith(APP)}
    assert routes >= {"auth/signup", "auth/login", "auth/session", "tokens/refresh"}
    assert routes >= {"auth/code/request", "auth/code/confirm"}
    assert not routes & {"auth/provider/token", "account/phone"}  # Neither is set up.
    assert all(resolve(APP + route) for route in routes)
    meta = schema["components"]["schemas"]["AuthBaseAuthenticationMeta"]
    assert {"access_token", "refresh_token"} <= meta["properties"].keys()


def test_signing_up_in_and_out_answers_as_the_schema_says(schema, client):
    described = schemathesis.openapi.from_dict(schema)

    def call(method, route, body, status, **headers):
        response = getattr(client, method)(APP + route, body, "application/json", headers=headers)
        assert response.status_code == status
        assert str(status) in schema["paths"][APP + route][method]["responses"]
        assert described[APP + route][method].is_valid_response(as_checked(response))
        return response.json()

    person = {"email": "ann@example.com", "password": "a long enough password"}
    call("post", "auth/signup", person, 200)
    call("post", "auth/login", {**person, "password": "wrong"}, 400)
    meta = call("post", "auth/login", person, 200)["meta"]
    renewed = call("post", "tokens/refresh", {"refresh_token": meta["refresh_token"]}, 200)
    bearer = f"Bearer {renewed['data']['access_token']}"
    call("delete", "auth/session", {}, 401, Authorization=bearer)


def as_checked(response):
    request = requests.Request("POST", "http://testserver/").prepare()
    headers = {"content-type": [response["Content-Type"]]}
    return schemathesis.Response(response.status_code, headers, response.content, request, 0, False)
