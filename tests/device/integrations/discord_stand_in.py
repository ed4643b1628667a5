"""A webhook on loopback that keeps a channel's messages, and fails as it is told to."""

import json
import threading
import time
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

SECRET = "s3cr3t-T0KEN"


def reply(status, body=b"", **headers):
    """A fault: this answer, and no message."""
    return lambda handler: handler.answer(status, body, {name.replace("_", "-"): headers[name] for name in headers})


def saved_then(fault):
    """A fault: the message reaches the channel, and then the answer goes wrong."""
    return lambda handler: (handler.save(), fault(handler))


def hang(handler):
    handler.server.released.wait(60)


def not_http(handler):
    handler.wfile.write(b"\x00\xff junk\r\n\r\n")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, kind = self.rfile.read(int(self.headers["Content-Length"])), self.headers["Content-Type"]
        form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body)
        body, *files = [part.get_payload(decode=True) for part in form.get_payload()] if form.is_multipart() else [body]
        self.seen = SimpleNamespace(
            method=self.command, path=self.path, headers=self.headers, json=json.loads(body), files=files
        )
        self.seen.time = time.monotonic()
        fault = self.server.faults.pop(0) if self.server.faults else self.server.lasting_fault
        self.server.requests.append(self.seen)
        if fault:
            fault(self)
        elif message := self.save():
            self.answer(200, {"id": message})
        else:
            self.answer(404, {"message": "Unknown Message", "code": 10008})

    do_PATCH = do_POST  # noqa: N815

    def save(self):
        messages = self.server.messages
        new = self.command == "POST"
        message = str(900 + len(self.server.requests)) if new else self.path.split("?")[0].rpartition("/messages/")[2]
        if new or message in messages:
            messages[message] = self.seen.json["content"]
            return message
        return None

    def answer(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class DiscordStandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.messages, self.released = [], {}, threading.Event()
        self.faults, self.lasting_fault = [], None  # for the next few requests; for all after those
        self.address = f"http://127.0.0.1:{self.server_port}/api/webhooks/1/{SECRET}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def channel(self):
        return list(self.messages.values())

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()
