"""What a service may use of the event loop. The loop's package calls the services, so they cannot import it."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from device.flow.events import Event
from device.flow.state import State

# Called after each event, on the loop's thread, so it must pass anything slow to a worker.
Listener: TypeAlias = Callable[[State, Event], None]


class JobQueue(Protocol):
    def submit(self, job: Callable[[], Event | None]) -> None:
        """Jobs run in order on one thread. The event that a job returns is posted."""

    def wait(self) -> None:
        """Until every job submitted so far is done."""


class Loop(Protocol):
    state: State
    listeners: list[Listener]

    @property
    def storage(self) -> JobQueue: ...

    @property
    def background(self) -> JobQueue: ...

    def post(self, event: Event) -> None:
        """From any thread."""
