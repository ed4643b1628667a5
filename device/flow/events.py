"""Events: everything that goes into the flow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, TypeAlias

from device.flow.model.action import Answer
from device.flow.model.campaigns import CampaignList
from device.flow.model.learnt import LearntThrowers
from device.flow.model.player_events import PlayerEvent
from device.flow.state import Play
from rules.dice import Die
from rules.dice.expression import Expression
from rules.game import Game, Level
from rules.steps import OddsRequest
from rules.viewer import GM, TABLE, Viewer
from vision.reading.tint import Tint
from vision.sighting import Delay, Meter, Revision, Throw, Unaccounted


class RefusedError(Exception):
    """The event was not acted on, and nothing has changed."""


class StaleError(RefusedError):
    """It was meant for a state of play that has passed."""


class Button(Enum):
    UP = "up"
    DOWN = "down"
    OK = "ok"
    BACK = "back"


@dataclass(frozen=True)
class Press:
    button: Button
    screen: int  # the one that was showing when the button went down
    held: bool = False


@dataclass(frozen=True)
class WebPress:
    """A button press from the web page, checked against the screen's revision."""

    revision: int
    button: Button
    held: bool = False


@dataclass(frozen=True)
class Tap:
    revision: int
    index: int  # among `web_actions.taps_of` that revision


@dataclass(frozen=True)
class Correction:
    revision: int
    pool: str
    index: int
    face: Die | None  # None takes the die out


@dataclass(frozen=True)
class SheetEdit:
    person: str
    gauge: str
    level: Level
    was: Level  # as the GM saw it


@dataclass(frozen=True)
class SecretRoll:
    dice: tuple[Die, ...]  # in the order rolled
    expression: Expression | None = None  # without one, they are added up
    audience: Viewer = GM


@dataclass(frozen=True)
class StartAction:
    name: str
    answers: Mapping[str, Answer] = field(default_factory=dict)  # to its steps, by key
    audience: Viewer = TABLE


@dataclass(frozen=True)
class WithdrawAction:
    """Whoever started this action from outside no longer needs it."""

    name: str


@dataclass(frozen=True)
class DiceEntered:
    revision: int
    text: str
    source: Literal["entered", "phone"] = "entered"  # by the GM, or by a player on their own phone


@dataclass(frozen=True)
class SetupMode:
    """The web page for teaching and camera set-up has been opened, or left."""

    on: bool


@dataclass(frozen=True)
class DiceRolled:
    dice: tuple[Die, ...]


@dataclass(frozen=True)
class OddsComputed:
    question: OddsRequest
    line: str


@dataclass(frozen=True)
class PartyReloaded:
    """The party file or the house rules have changed."""

    game: Game
    campaign: str | None = None  # if given, the event is ignored once another campaign is in play


@dataclass(frozen=True)
class CampaignOpened:
    """Play goes on in another campaign. It is ignored while facts of the present one are unsaved."""

    play: Play


@dataclass(frozen=True)
class GmColourChanged:
    colour: str


@dataclass(frozen=True)
class ShownColoursChanged:
    """The tray has learnt or forgotten the colour of someone's dice."""

    shown: Mapping[str, tuple[Tint, ...]]
    notice: str


@dataclass(frozen=True)
class LearntThrowersChanged:
    """For replaying a clip, with what its tray had learnt."""

    learnt: LearntThrowers


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class GmUrlChanged:
    """The address of the GM's page has changed."""

    address: str
    hotspot: str = ""


@dataclass(frozen=True)
class Saved:
    up_to: int  # the number of the last fact committed, or 0


@dataclass(frozen=True)
class NotSaved:
    reason: str


@dataclass(frozen=True)
class PartStatus:
    part: str
    working: bool


@dataclass(frozen=True)
class Tick:
    """A second has passed."""


Rolled = DiceRolled

# What a person did.
UserEvent: TypeAlias = (
    Press | WebPress | Throw | Tap | Correction | SheetEdit | SecretRoll | StartAction | WithdrawAction | DiceEntered
)
SystemEvent: TypeAlias = (
    DiceRolled
    | OddsComputed
    | PartyReloaded
    | CampaignOpened
    | CampaignList
    | GmColourChanged
    | ShownColoursChanged
    | LearntThrowersChanged
    | Revision
    | Unaccounted
    | Delay
    | SetupMode
    | Notice
    | GmUrlChanged
    | Meter
    | Saved
    | NotSaved
    | PartStatus
    | Tick
)
Event: TypeAlias = UserEvent | PlayerEvent | SystemEvent
