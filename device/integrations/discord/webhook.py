"""Sends messages to a Discord webhook. Its address is a secret, so no error here quotes it."""

import json
import math
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib import metadata
from typing import Any

import httpx

TIMEOUT_SECONDS = 10.0
_MAX_REPLY_BYTES = 200_000
_DEFAULT_WAIT_SECONDS, _MAX_WAIT_SECONDS = 5.0, 3600.0
_SUPPRESS_EMBEDS = 4  # a message flag: an address in a name gets no preview
_UNKNOWN_WEBHOOK, _UNKNOWN_CHANNEL, _NEEDS_THREAD = 10015, 10003, 220001  # Discord's error codes
_PROJECT_URL = "https://github.com/search?q=dicetray-pi"  # Discord may block a client that names no address


class WebhookError(Exception):
    """The message is for the GM."""


class TryLaterError(WebhookError):
    def __init__(self, message: str, *, may_have_arrived: bool = False) -> None:
        super().__init__(message)
        self.may_have_arrived = may_have_arrived


class RateLimitError(TryLaterError):
    """Nothing may be sent before the webhook's `ready_at`."""


class DeadWebhookError(WebhookError):
    """The address must not be used again."""


class RejectedError(WebhookError):
    """Discord will not take this one message."""


class MessageGoneError(WebhookError):
    """Someone has deleted the message that was to be edited."""


class Webhook:
    def __init__(self, address: str) -> None:
        self._address, self._lock = address, threading.Lock()
        self._transport: httpx.HTTPTransport | None = None
        self.ready_at = 0.0  # by time.monotonic

    def send(self, content: str, pictures: Sequence[bytes] = (), *, edit: str = "") -> str:
        """Post a message, or change the one with the id `edit`. Returns its id."""
        with self._lock:
            if (wait := self.ready_at - time.monotonic()) > 0:
                raise RateLimitError(f"Discord has asked the tray to wait; try again in {math.ceil(wait)} s")
            response, body = self._exchange(content, pictures, edit)
            status, headers = response.status_code, response.headers
            if headers.get("X-RateLimit-Remaining") == "0":
                self.ready_at = time.monotonic() + _seconds(headers.get("X-RateLimit-Reset-After"))
            if status == 429:
                wait = _seconds(body.get("retry_after"), headers.get("Retry-After"))
                self.ready_at = max(self.ready_at, time.monotonic() + wait)
                raise RateLimitError(f"Discord has asked the tray to wait for {math.ceil(wait)} s")
        if response.is_success:
            if (found := str(body.get("id") or "")).isascii() and found.isalnum():
                return edit or found
            # A hotel's Wi-Fi answers every request with its own page.
            raise TryLaterError("something other than Discord answered; check the network", may_have_arrived=True)
        if body.get("code") == _NEEDS_THREAD:
            raise DeadWebhookError("this is a forum channel, which needs a thread; give the link of one of its posts")
        if body.get("code") == _UNKNOWN_CHANNEL and not edit:
            raise DeadWebhookError("the webhook's channel has no such thread; copy the thread's link again")
        if response.is_server_error or status == 408:
            raise TryLaterError(f"Discord has a fault (status {status})", may_have_arrived=True)
        if status == 404 and edit and body.get("code") != _UNKNOWN_WEBHOOK:
            raise MessageGoneError("the post has been deleted")
        if status in (401, 403, 404, 405, 410) or not response.is_client_error:
            raise DeadWebhookError(f"Discord refuses this webhook (status {status}); copy its address again")
        raise RejectedError(f"Discord would not take a post (status {status})")

    def _exchange(self, content: str, pictures: Sequence[bytes], edit: str) -> tuple[httpx.Response, dict[str, Any]]:
        """Uses httpx's transport directly, because its client logs every address."""
        self._transport = self._transport or httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        try:
            response = self._transport.handle_request(self._request(content, pictures, edit))
        except (httpx.InvalidURL, UnicodeError):
            raise DeadWebhookError("that is not a webhook's address; copy it again") from None
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise TryLaterError("Discord cannot be reached") from None
        except httpx.HTTPError:
            raise TryLaterError("Discord did not answer", may_have_arrived=True) from None
        with closing(response):
            return response, _json_object(response)

    def _request(self, content: str, pictures: Sequence[bytes], edit: str) -> httpx.Request:
        url = httpx.URL(self._address)
        url = url.copy_with(path=url.path.rstrip("/") + (f"/messages/{edit}" if edit else "") or "/", fragment=None)
        payload: dict[str, Any] = {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
        body: dict[str, Any] = {"json": payload}
        names = [f"dice-{index + 1}.jpg" for index in range(len(pictures))]
        if pictures or edit:  # an edit keeps the old pictures unless it lists others, or none
            payload["attachments"] = [{"id": index, "filename": name} for index, name in enumerate(names)]
        if pictures:
            files = {f"files[{index}]": (name, pictures[index], "image/jpeg") for index, name in enumerate(names)}
            body = {"data": {"payload_json": json.dumps(payload)}, "files": files}
        return httpx.Request(
            "PATCH" if edit else "POST",
            url.copy_remove_param("wait") if edit else url.copy_set_param("wait", "true"),
            headers={"User-Agent": f"DiscordBot ({_PROJECT_URL}, {metadata.version('dicetray-pi')})"},
            extensions={"timeout": httpx.Timeout(TIMEOUT_SECONDS).as_dict()},
            **body,
        )


def _json_object(response: httpx.Response) -> dict[str, Any]:
    """Empty if the body is anything else, or is too long or too slow. The status has already said what happened."""
    data, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    with suppress(httpx.HTTPError, ValueError, RecursionError):
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > _MAX_REPLY_BYTES or time.monotonic() > deadline:
                return {}
        if isinstance(body := json.loads(data), dict):
            return body
    return {}


def _seconds(*candidates: Any) -> float:
    """The first that is a length of time."""
    for candidate in candidates:
        with suppress(TypeError, ValueError, OverflowError):
            if (seconds := float(candidate)) >= 0:
                return min(seconds, _MAX_WAIT_SECONDS)
    return _DEFAULT_WAIT_SECONDS
