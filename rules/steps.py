"""The steps through which a game asks the tray for choices, numbers and dice.

A game writes each action as a generator that yields steps, is sent their answers, and returns an Outcome for
the GM to confirm. The tray keeps only the answers, by each step's key, and plays the generator again from the
start whenever one changes. So an action in progress is plain data, any earlier answer can be corrected, and a
game needs no code for going back, restarting or doubt.

A step with an `assumed` answer does not stop the action: the tray offers to change it on the screens that follow.
"""

from collections.abc import Callable, Generator, Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rules.dice import SHAPES, Die, Pool
from rules.viewer import GM_NAME, TABLE, Viewer

T = TypeVar("T")
Notes: TypeAlias = Mapping[str, Any]  # what has happened to the table so far, as JSON values


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    confirms: bool = False  # picking it also confirms the outcome, if the action asks nothing more
    for_gm: bool = False  # it answers for others too, so a player is not offered it
    gm_label: str = ""  # for the GM's page, where `label` must keep something from the table
    last: bool = False  # in the menu, listed at the end, where UP reaches it first


class Seat(StrEnum):
    """Whom a step asks when it asks nobody with a sheet. The value is the label on screen."""

    GM = GM_NAME
    PLAYER = "Player"


@dataclass(frozen=True, kw_only=True)
class _Step:
    key: str
    title: str
    who: str = Seat.GM  # whom it asks: a Seat, or a name for the screen
    whose: str = ""  # that person's id, if they have a sheet. Their player may answer, and the GM always may
    lines: tuple[str, ...] = ()

    @property
    def asks_gm(self) -> bool:
        """False for a character whose name is "GM"."""
        return self.who is Seat.GM


@dataclass(frozen=True, kw_only=True)
class Choose(_Step):
    """Answered with an option's id."""

    options: tuple[Option, ...]
    assumed: str | None = None
    start: str | None = None  # the option under the cursor
    inline: bool = False  # often changed, so its options are listed directly among the fixes
    on_throw: str | None = None  # dice thrown at the outcome pick this option, if they are the dice that it asks for
    on_up: str | None = None  # UP picks this option in one press, until the cursor has been moved
    sticky: bool = False  # once dice are thrown, an assumed answer holds. If it becomes invalid, the tray asks


@dataclass(frozen=True, kw_only=True)
class ChooseSeveral(_Step):
    """Answered with a tuple of ids."""

    options: tuple[Option, ...]
    start: tuple[str, ...] = ()
    assumed: tuple[str, ...] | None = None
    shortcuts: tuple[Option, ...] = ()  # whole answers, listed above Done; picking one answers (its id,)


@dataclass(frozen=True, kw_only=True)
class SetNumber(_Step):
    low: int
    high: int
    assumed: int | None = None
    start: int = 0
    unset: int | None = None  # the answer that stands for no number; a dial turned up from it jumps to `start`


class Roller(Enum):
    HAND = "hand"
    EITHER = "either"  # OK has the tray roll them
    TRAY = "tray"  # rolled unasked


class OddsRequest(NamedTuple):
    """A deferred call that gives a line of odds. It may be slow, so the tray runs it in the background."""

    function: Callable[..., str]
    arguments: tuple[Hashable, ...]


class ColouredDie(NamedTuple):
    die: Die
    colour: str = ""  # empty if the camera did not see it


@dataclass(frozen=True, kw_only=True)
class ThrowPool(_Step):
    """Answered with a tuple of Die. Without a `pool`, whatever is thrown is the pool."""

    pool: Pool | None = None
    alternatives: tuple[Pool, ...] = ()  # accepted in place of `pool`, such as the dice that make a d12
    shapes: tuple[int, ...] = SHAPES  # those allowed when there is no `pool`; any other die is pointed out
    face_names: tuple[str, ...] = ()  # the named faces that it accepts, such as those of Fudge dice
    odds: OddsRequest | None = None
    prompt: str = ""  # in place of "Throw" and the pool
    default_shape: int = 6  # the likeliest one, where there is no `pool`
    roller: Roller = Roller.HAND
    dial: str = ""  # the key of an assumed step that UP and DOWN change meanwhile
    exact: bool = False  # the game can do nothing with other dice, so the GM may not accept them
    aside: bool = False  # no part of the contest, so not shown beside it
    swappable: bool = False  # nothing but the order of throwing says whose dice these are
    alone: bool = False  # no second pool is expected, so the screen shows one count of dice
    coloured: bool = False  # answered with a tuple of ColouredDie
    colours: tuple[tuple[int, str], ...] = ()  # the shape and colour of each die that must have a colour
    free_choice: bool = False  # `pool` is only one of several that are as likely, so none is shown
    order: tuple[int, ...] = ()  # of the shapes, in the prompt and for typed faces; without it the smallest come first
    rethrown: tuple[Die, ...] = ()  # the faces of earlier dice that are picked up to make this throw


@dataclass(frozen=True, kw_only=True)
class KeepSet(_Step):
    """Answered with an option's id. Its key is `kept_key` of the pool's, and the tray previews each option."""

    options: tuple[Option, ...]
    assumed: str


Step: TypeAlias = Choose | ChooseSeveral | SetNumber | ThrowPool | KeepSet
Asking: TypeAlias = Generator[Step, Any, T]


def kept_key(pool_key: str) -> str:
    return f"{pool_key}.kept"


class DiceRow(NamedTuple):
    """One row of dice on the verdict. The counted ones are highlighted."""

    who: str
    counted: tuple[Die, ...]
    others: tuple[Die, ...]


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What the GM is asked to confirm."""

    kind: str
    title: str
    headline: str
    lines: tuple[str, ...] = ()
    summary: str  # one line, for the history; the whole table sees it
    gm_summary: str = ""  # the GM's fuller wording, if the summary leaves out secret figures
    audience: Viewer = TABLE  # who is told of it once it is confirmed
    reveals: bool = False  # it names something hidden, so it is for the GM alone until it is confirmed
    why: tuple[str, ...] = ()
    record: Mapping[str, Any] = field(default_factory=dict)
    changes: Notes = field(default_factory=dict)  # None deletes a note
    success: bool | None = None  # for whoever acted, where that has a meaning
    good: bool | None = None  # for the party: it sets the colour of the ring and the page. The base class fills it in
    throwers: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # by pool key: id and full name
    reroll: bool = False  # the GM may have it all thrown again
    can_wait: bool = False  # play may go on before it is confirmed
    ignores_dice: bool = False  # a throw made from habit is told "No dice needed", not kept for the next action
    spare: tuple[Pool, ...] = ()  # a throw of exactly one of these is told "No dice needed"
    rows: tuple[DiceRow, ...] = ()  # shown in place of the pools as they were thrown
    dial: str = ""  # the key of an assumed number that UP and DOWN change on the verdict
    follow_up: str = ""  # the key of an assumed step that the verdict offers before all else, such as an injury


@dataclass(frozen=True)
class Progress:
    """How far an action gets on the answers so far."""

    answered: tuple[tuple[Step, Any], ...]
    next: Step | Outcome
    # By key. The tray stores these before the notes change under an action that has dice.
    sticky_answers: Mapping[str, str] = field(default_factory=dict)


def allows(step: Step, answer: object) -> bool:
    """Whether the answer is valid for the step. A change to an earlier answer can make it invalid."""
    match step:
        case Choose() | KeepSet():
            return any(option.id == answer for option in step.options)
        case ChooseSeveral():
            return isinstance(answer, tuple) and set(answer) <= {each.id for each in (*step.options, *step.shortcuts)}
        case SetNumber():
            return isinstance(answer, int) and step.low <= answer <= step.high
        case ThrowPool():
            return bool(answer)


def play(action: Asking[Outcome], answer_to: Callable[[Step], object]) -> Progress:
    answered: list[tuple[Step, Any]] = []
    sticky: dict[str, Any] = {}
    answer = None
    try:
        while True:
            step = action.send(answer)
            choice = step if isinstance(step, Choose) else None
            answer = answer_to(step)
            if not allows(step, answer):
                must_ask = choice and choice.sticky and answer is not None
                answer = None if must_ask else getattr(step, "assumed", None)
            if answer is None:
                return Progress(tuple(answered), step, sticky)
            if choice and choice.sticky:
                sticky[step.key] = answer
            if not (choice and choice.assumed is not None and len(choice.options) == 1):  # there is nothing to change
                answered.append((step, answer))
    except StopIteration as end:
        return Progress(tuple(answered), end.value, sticky)
