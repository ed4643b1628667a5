"""openapi.json against the server that serves it."""

from contextlib import closing
from types import SimpleNamespace

import jsonschema
import openapi_spec_validator
import pytest
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.routing import Router

from tests.device.web.api_helpers import enter_check, is_stream, operations_of
from tests.device.web.conftest import Site


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A tray with a fact and a picture, and with every route turned on."""
    routes, start_router = [], Router.__init__

    def recording(router, *arguments, **options):
        start_router(router, *arguments, **options)
        routes.extend(router.routes)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Router, "__init__", recording)
        site = Site(tmp_path_factory.mktemp("openapi") / "data")
    with closing(site):
        token = site.gm.put("/foundry", json={"enabled": True}).json()["token"]
        enter_check(site)
        site.throw("d6=3")
        tokens = {"gm": site.token, "foundry": token, "player": site.gm.post("/players/ada/invite").json()["token"]}
        yield SimpleNamespace(site=site, routes=routes, tokens=tokens, document=site.gm.get("/openapi.json").json())


def test_it_is_valid_and_describes_every_route_that_the_server_has(served):
    openapi_spec_validator.validate(served.document)
    described = {(method.upper(), path) for path, methods in served.document["paths"].items() for method in methods}
    api = [route for route in served.routes if route.path.startswith("/api")]
    assert described == {(method, route.path_format) for route in api for method in route.methods - {"HEAD"}}
    assert [path for _, path, each in operations_of(served.document) if not each["summary"]] == []


def test_each_route_reads_and_gives_what_it_says(served, monkeypatch):
    read = SimpleNamespace(query=set(), body=False)
    for name in ("__getitem__", "__contains__"):
        original = getattr(QueryParams, name)
        monkeypatch.setattr(QueryParams, name, lambda self, key, f=original: read.query.add(key) or f(self, key))
    stream = Request.stream
    monkeypatch.setattr(Request, "stream", lambda self: setattr(read, "body", True) or stream(self))

    def resolved(schema):
        return served.document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]

    succeeded = set()
    for method, path, operation in sorted(
        operations_of(served.document), key=lambda each: each[1].endswith("/renew") + (each[1] == "/renew")
    ):
        read.query, read.body = set(), False
        headers = [("Authorization", f"Bearer {served.tokens[key]}") for each in operation["security"] for key in each]
        url, content = f"{served.site.url}/api/v1{path}", None if method == "GET" else b"{"
        with served.site.anyone.stream(method, url, headers=headers, content=content) as answer:
            if not is_stream(operation):
                answer.read()
        where = method, path, answer.status_code
        assert answer.status_code in (200, 400, 404, 409), where
        assert read.query <= {each["name"] for each in operation.get("parameters", ())}, where
        bodies = operation.get("requestBody", {}).get("content", {})
        assert bool(bodies) == read.body or (bodies and answer.is_error), where
        if "application/json" in bodies:  # the refusal of bad JSON lists the keys that the route really takes
            keys = resolved(bodies["application/json"]["schema"])["properties"]
            assert answer.json()["error"].endswith(f"with {', '.join(keys)}"), where
        promised = operation["responses"]["200" if answer.is_success else "default"]["content"]
        kind = answer.headers["Content-Type"].partition(";")[0]
        assert kind in promised, where
        if kind == "application/json":
            jsonschema.validate(answer.json(), promised[kind]["schema"] | {"components": served.document["components"]})
        succeeded |= {path} if answer.is_success else set()
    assert succeeded >= {"", "/facts", "/gm/events", "/history", "/throw.jpg", "/foundry/rolls/x1", "/enter"}
