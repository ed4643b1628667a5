"""A crowd of onlookers, or of connections that say nothing, never keeps the GM out."""

import socket
from collections import Counter
from contextlib import ExitStack

import pytest

from device.web import connections
from device.web.stream import MAX_CLIENTS
from rules.viewer import Role
from tests.waiting import eventually

STREAM = b"GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def connect(site):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=30))


def test_silent_connections_make_way_for_the_gm_and_the_table(site, connect, monkeypatch):
    monkeypatch.setattr(connections, "SILENT_SECONDS", 600)
    (television := connect()).sendall(STREAM)
    assert b" 200 " in television.recv(99)
    for _ in range(connections.MAX_CONNECTIONS + 40):
        connect()
    site.gm.post("/press", json={"revision": site.view["revision"], "button": "ok", "held": True}).raise_for_status()
    while b"Menu" not in (data := television.recv(99_999)):
        assert data


@pytest.mark.parametrize("sent", [b"", b"GET / HTT", b"GET /api/v1 HTTP/1.1\r\nHost: localhost\r\n\r\nGET / HTT"])
def test_a_connection_that_brings_no_request_is_closed(connect, monkeypatch, sent):
    monkeypatch.setattr(connections, "SILENT_SECONDS", 0.3)
    (client := connect()).sendall(sent)
    assert b"".join(iter(lambda: client.recv(9999), b"")).count(b"HTTP/1.1 200") <= sent.count(b"Host")


def test_a_quiet_table_still_sends_a_heartbeat(site, monkeypatch):
    monkeypatch.setattr("device.web.stream._HEARTBEAT_SECONDS", 1.5)  # longer than a tick, as the real one is
    with site.anyone.stream("GET", "/events") as stream:
        assert ": still here" in stream.iter_lines()


def test_a_burst_of_streams_stops_at_the_cap_and_their_places_come_free(site, connect):
    clients = [connect() for _ in range(100)]
    for client in clients:
        client.sendall(STREAM)
    statuses = Counter(client.recv(12)[-3:] for client in clients)
    assert statuses == {b"200": MAX_CLIENTS[Role.TABLE], b"503": 100 - MAX_CLIENTS[Role.TABLE]}
    with site.gm.stream("GET", "/gm/events") as stream:
        assert stream.status_code == 200
    for client in clients:
        client.close()

    def admitted():
        with site.anyone.stream("GET", "/events") as stream:
            return stream.status_code == 200

    eventually(admitted)
