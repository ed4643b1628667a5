"""A phone's camera app: an MJPEG stream on loopback, which can drop, stall or send rubbish."""

import base64
import itertools
import random
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


class Phone(ThreadingHTTPServer):
    """`fault` is None, "dropped", "stalled" or "rubbish". The last picture that was shown stays in view."""

    PASSWORD = "hunt@r2"

    def __init__(self, picture, login="", fps=15):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.fault, self.login, self.fps, self.closed = None, login, fps, False
        self.show(picture)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def address(self):
        return f"http://{f'{self.login}@' * bool(self.login)}127.0.0.1:{self.server_port}/video"

    def show(self, picture):
        self.jpeg = cv2.imencode(".jpg", picture)[1].tobytes()

    def play(self, pictures):
        for picture in pictures:
            self.show(picture)
            time.sleep(1 / self.fps)

    def close(self):
        self.closed = True
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        if phone.fault == "dropped":
            return
        if phone.login and self.headers["Authorization"] != f"Basic {base64.b64encode(phone.login.encode()).decode()}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            for count in itertools.count():
                if phone.closed or phone.fault == "dropped":
                    return
                data = random.Random(count).randbytes(20_000) if phone.fault == "rubbish" else phone.jpeg
                if phone.fault != "stalled":
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                    self.wfile.write(head.encode() + data + b"\r\n")
                time.sleep(1 / phone.fps)

    def log_message(self, *arguments):
        pass
