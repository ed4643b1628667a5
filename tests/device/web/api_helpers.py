import re

import httpx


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


def player_client(site, character):
    headers = {"Authorization": f"Bearer {site.gm.post(f'/players/{character}/invite').json()['token']}"}
    return httpx.Client(base_url=f"{site.url}/api/v1", headers=headers, trust_env=False, timeout=30)


def player_tap(client, label):
    view = client.get("/player/view").json()
    index = next(index for index, tap in enumerate(view["taps"]) if tap["label"].startswith(label))
    client.post("/player/tap", json={"revision": view["revision"], "index": index}).raise_for_status()
