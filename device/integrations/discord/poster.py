"""The thread that follows the journal and posts each confirmed roll, in order."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from device.errors import TrayError
from device.history.public_fact import PublicFact
from device.integrations.discord.messages import TEST_MESSAGE, post_text
from device.integrations.discord.outbox import Due, Outbox
from device.integrations.discord.pictures import PictureStore
from device.integrations.discord.posts import PostIds
from device.integrations.discord.webhook import (
    DeadWebhookError,
    MessageGoneError,
    RateLimitError,
    RejectedError,
    TryLaterError,
    Webhook,
    WebhookError,
)

log = logging.getLogger(__name__)
RETRY_SECONDS = (1, 2, 4, 8, 15, 30)  # after each failure in a row; the last is repeated
_CLOSE_SECONDS = 0.5  # for a request that is under way


@dataclass
class Poster:
    webhook: Webhook
    outbox: Outbox
    post_ids: PostIds
    pictures: PictureStore
    read_fact: Callable[[str, int], PublicFact | None]  # by campaign and number
    notify: Callable[[str], None]  # shows a few words on the tray
    trouble: str = ""  # what went wrong with the last post
    _changed: threading.Condition = field(default_factory=threading.Condition)
    _closed: bool = False
    _failures: int = 0
    _retry_at: float = 0

    def __post_init__(self) -> None:
        self._thread = threading.Thread(target=self._run, name="discord", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def wait_until_posted(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self.outbox.backlog, seconds)

    def send_test(self) -> None:
        """On the caller's thread. If it arrives, a webhook that was given up is used again."""
        try:
            self.webhook.send(TEST_MESSAGE)
        except WebhookError as error:
            if isinstance(error, DeadWebhookError):
                self.outbox.set_refusal(str(error))
            raise TrayError(str(error)) from None
        self.outbox.set_refusal("")
        self.trouble, self._retry_at = "", 0
        self.wake()

    def close(self) -> None:
        self._closed = True
        self.wake()
        self._thread.join(_CLOSE_SECONDS)
        self.outbox.close()

    def _run(self) -> None:
        while due := self._wait_for_work():
            try:
                self._done(due, self._deliver(due))
            except Exception as error:
                if not self._closed:  # a request that outlives the poster says nothing about the webhook now in use
                    self._failed(due, error)

    def _done(self, due: Due, message: str = "", *, dropped: bool = False) -> None:
        if message and not self._closed:
            self.post_ids.add(due.campaign, due.number, message)
        self.outbox.note_done(due, posted=bool(message), dropped=dropped)
        self.pictures.discard(due.campaign, due.number)
        self._failures = 0
        self.wake()

    def _failed(self, due: Due, error: Exception) -> None:
        match error:
            case RateLimitError():
                self._retry_at = time.monotonic() + RETRY_SECONDS[0] / 4  # in case it asked for no wait at all
            case TryLaterError() | TrayError():
                self._retry_later(str(error))
            case DeadWebhookError():
                log.warning("%s", error)
                self.notify("Discord refused")
                self.outbox.set_refusal(str(error))
                self._done(due)
            case _:  # one bad post must not hold up the rest
                expected = isinstance(error, RejectedError)
                self.trouble = f"roll {due.number} was not posted" + f": {error}" * expected
                log.warning("%s", self.trouble, exc_info=None if expected else error)
                self.notify("Not sent to Discord")
                self._done(due, dropped=True)

    def _wait_for_work(self) -> Due | None:
        with self._changed:
            while not self._closed:
                due, wait = self.outbox.next_due(), max(self._retry_at, self.webhook.ready_at) - time.monotonic()
                if due and wait <= 0:
                    return due
                self._changed.wait(wait if due else None)
        return None

    def _retry_later(self, reason: str) -> None:
        if not self._failures:
            log.warning("%s; posts wait until they can be sent", reason)
        self.trouble = reason
        self._retry_at = time.monotonic() + RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
        self._failures += 1

    def _deliver(self, due: Due) -> str:
        """Returns the id of the post that now shows this fact, if any does."""
        messages = self.post_ids.of(due.campaign)
        if due.number in messages or not (fact := self.read_fact(due.campaign, due.number)):
            return ""
        earlier = fact.undoes or fact.replaces or 0
        message = messages.get(earlier, "")
        old = self.read_fact(due.campaign, earlier) if message else None
        if fact.undoes and old:
            with suppress(MessageGoneError):
                self._send(due, post_text(old, due.campaign, undone=True), [], message)
        if not fact.pools:
            return ""
        pictures = self.pictures.read(due.campaign, due.number)
        if message:
            with suppress(MessageGoneError):
                return self._send(due, post_text(fact, due.campaign, replaced=old), pictures, message)
        return self._send(due, post_text(fact, due.campaign, replaced=old, repeat=due.unsure), pictures)

    def _send(self, due: Due, text: str, pictures: list[bytes], edit: str = "") -> str:
        """Discord cannot tell a repeat from a new post, so each attempt is noted before it is made."""
        self.outbox.note_unsure(due, unsure=True)
        try:
            message = self.webhook.send(text, pictures, edit=edit)
        except TryLaterError as error:
            self.outbox.note_unsure(due, unsure=due.unsure or error.may_have_arrived)
            raise
        except RejectedError:
            if not pictures:
                raise
            self.pictures.discard(due.campaign, due.number)
            return self._send(due, text, [], edit)
        self.trouble = ""
        return message
