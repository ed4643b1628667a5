import re


def operations_of(description):
    """Each route's method, a path under /api/v1 that reaches it, and what openapi.json says of it."""
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), re.sub(r"{\w+}", "x1", path.removeprefix("/api/v1")), operation


def is_stream(operation):
    return "text/event-stream" in operation["responses"]["200"]["content"]


def enter(site, dice):
    site.gm.post("/enter", json={"revision": site.view["revision"], "dice": dice}).raise_for_status()


def enter_check(site):
    enter(site, "3 3 5 v 2 7")
    site.tap("confirm")
