"""The base class of every game: a quick roll, a menu, and sheets that the GM can change."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeAlias

from rules.asking import choose
from rules.charts import ChartKind
from rules.dice import Die, RulesError
from rules.fight import healing, hidden_npcs
from rules.fight.rounds import Fighting
from rules.game import DEAD, Group, Level, RosterEntry
from rules.offers import Offer
from rules.party import Party, S, Sheet
from rules.privacy import with_gm_summary
from rules.recap import Importance, default_importance, status_line
from rules.roster import Control, ask_level, set_level, settable
from rules.scene import Note, NpcSettings, Person, R, Scene
from rules.steps import Asking, Notes, Option, Outcome, Step, ThrowPool, play
from rules.viewer import GM, TABLE, Viewer

Luck: TypeAlias = tuple[float, bool]  # the exact chance of success before a throw, and whether it succeeded


@dataclass(frozen=True)
class NoRulings:
    """For a game with no house rules."""


class SimpleGame(ABC, Generic[S, R]):
    """A subclass needs only `name`, `about` and `quick_roll`."""

    name: str
    about: str
    sheet_kind: ClassVar[type[Any]] = Sheet
    rulings_kind: ClassVar[type[Any]] = NoRulings
    hurts: ClassVar[type[Note] | None] = None  # the note that holds wounds; with it, the menu offers healing and rest
    charts: ClassVar[Mapping[str, ChartKind]] = {}
    tables: ClassVar[Mapping[str, type[Any]]] = {}  # that a party file may hold, each with the dataclass of a row
    face_names: tuple[str, ...] = ()  # of the symbol dice that it uses
    fighting: Fighting[S, R] | None = None

    def __init__(self, party: Party[S], rulings: R) -> None:
        self.party, self._rulings = party, rulings

    @abstractmethod
    def quick_roll(self, scene: Scene[S, R]) -> Asking[Outcome]:
        """The default action outside a fight. It must work with no party."""

    def offers(self, scene: Scene[S, R]) -> list[Offer]:
        """The game's own part of the menu."""
        return []

    def shortcut_offers(self, scene: Scene[S, R]) -> list[Offer]:
        """The actions that OK lists while the tray is idle. See `rules.checks.check_shortcuts`."""
        return []

    def early_steps(self, scene: Scene[S, R]) -> list[Step]:
        """Steps that players may answer on their phones before the action reaches them."""
        return []

    def controls(self, scene: Scene[S, R], person: Person[S]) -> list[Control]:
        """What the GM can set on this person's sheet."""
        return []

    def fallen(self, scene: Scene[S, R], person: Person[S]) -> str:
        """A word, such as "dead", if their wounds keep them from acting."""
        return ""

    def condition(self, scene: Scene[S, R], person: Person[S]) -> str:
        """A wounded person's state in about 20 characters, for the OLED's roster."""
        return next((str(gauge) for gauge, _ in self.controls(scene, person)), "hurt")

    def is_down(self, scene: Scene[S, R], person: Person[S]) -> bool:
        """Override this if someone can be unconscious and still take turns."""
        return bool(self.fallen(scene, person))

    def after_rest(self, scene: Scene[S, R], person: Person[S]) -> Note | None:
        """Their `hurts` note once the party has rested. None heals them in full."""
        return None

    def group(self, dice: Sequence[Die]) -> tuple[Group, ...]:
        return tuple(Group(str(die.value), (die,)) for die in sorted(dice))

    @classmethod
    def check_sheet(cls, sheet: S) -> str:
        """Raise SheetError if the game cannot use the sheet. Return what `dicetray check` says about it."""
        return sheet.remark

    @classmethod
    def luck(cls, fact: Mapping[str, Any]) -> Luck | None:
        """For a published fact: the first thrower's exact chance, and whether they succeeded."""
        return None

    @classmethod
    def luck_by_pool(cls, fact: Mapping[str, Any]) -> Mapping[str, Luck]:
        """For a published fact, by pool key. Override this where more than the first thrower has a chance."""
        first = next((pool["key"] for pool in fact["pools"] if not pool.get("aside")), None)
        return {first: luck} if first and (luck := cls.luck(fact)) else {}

    @classmethod
    def importance(cls, fact: Mapping[str, Any]) -> Importance:
        """For a published fact: whether a recap leaves it out, lists it or highlights it."""
        return default_importance(fact)

    # The rest implements rules.game.Game, which the tray calls.

    @property
    def house_rules(self) -> Mapping[str, Any]:
        return vars(self._rulings)

    def default_action(self, notes: Notes) -> str:
        return self._default_offer(self._scene(notes)).id

    def other_actions(self, notes: Notes) -> Sequence[Option]:
        offers = self._all_offers(self._scene(notes))
        return [Option(offer.id, offer.label, last=offer.id in healing.ACTIONS) for offer in offers]

    def shortcuts(self, notes: Notes) -> Sequence[Option]:
        scene = self._scene(notes)
        return [] if scene.round else [Option(offer.id, offer.label) for offer in self.shortcut_offers(scene)]

    def early_questions(self, notes: Notes) -> Sequence[Step]:
        return self.early_steps(self._scene(notes))

    def begin(self, action: str, notes: Notes) -> Asking[Outcome]:
        scene = self._scene(notes)
        outcome, answered = yield from _with_answers(self._offer(scene, action).play())
        if scene.read(NpcSettings).secret_npcs:
            outcome = self._add_gm_summary(outcome, action, notes, {step.key: answer for step, answer in answered})
        throwers = {
            step.key: (person.id, person.name)
            for step, _ in answered
            if isinstance(step, ThrowPool) and (person := scene.find(step.whose))
        }
        good = _is_good_for_party(scene, outcome)
        self._after_change(scene)
        return replace(outcome, changes=scene.changes, good=good, throwers={**throwers, **outcome.throwers})

    def roster(self, notes: Notes) -> Sequence[RosterEntry]:
        scene = self._scene(notes)
        entry_of = partial(self._roster_entry, scene)
        return self.fighting.line_up(scene, entry_of) if self.fighting else list(map(entry_of, scene.characters))

    def party_status(self, notes: Notes) -> Sequence[str]:
        scene = self._scene(notes)
        scene.end_fight()  # so that gauges which last only for a fight are left out
        return [status_line(self._roster_entry(scene, person)) for person in scene.characters]

    def amend(self, notes: Notes, person: str, gauge: str, level: Level) -> Outcome:
        scene = self._scene(notes)
        if gauge == hidden_npcs.HIDDEN:
            return hidden_npcs.set_hidden(scene, person, level)
        found = next((each for each in (*scene.present, *scene.hidden) if each.id == person), None)
        if found is None or found.is_template:
            raise RulesError(f"nobody at the table has the id {person!r}")
        outcome = set_level(scene, found, self.controls(scene, found), gauge, level)
        return replace(outcome, changes=scene.changes)

    def _scene(self, notes: Notes, viewer: Viewer = TABLE) -> Scene[S, R]:
        scene = Scene(self.party, self._rulings, notes, viewer)
        self._after_change(scene)  # the party file or a sheet may have changed since the last action
        return scene

    def _after_change(self, scene: Scene[S, R]) -> None:
        if self.fighting:
            self.fighting.advance_round(scene)

    def _add_gm_summary(self, outcome: Outcome, action: str, notes: Notes, answers: Mapping[str, object]) -> Outcome:
        """Replay the action with nothing secret, so that no game has to word its summaries twice."""
        scene = self._scene(notes, GM)
        full = play(self._offer(scene, action).play(), lambda step: answers.get(step.key)).next
        if isinstance(full, Outcome) and full.summary != outcome.summary:
            return with_gm_summary(outcome, full.summary)
        return outcome

    def _offer(self, scene: Scene[S, R], action: str) -> Offer:
        default = self._default_offer(scene)
        return default if action == default.id else next(each for each in self._all_offers(scene) if each.id == action)

    def _all_offers(self, scene: Scene[S, R]) -> list[Offer]:
        unlisted = [offer._replace(label="") for offer in self.shortcut_offers(scene)]
        menu = sorted(self._menu(scene), key=lambda offer: offer.rare)
        return [*menu, *self._healing_offers(scene), *unlisted]

    def _default_offer(self, scene: Scene[S, R]) -> Offer:
        return (self.fighting.turn_offer(scene) if self.fighting else None) or self._quick_offer(scene)

    def _quick_offer(self, scene: Scene[S, R]) -> Offer:
        return Offer("quick", "Quick roll", partial(self.quick_roll, scene))

    def _menu(self, scene: Scene[S, R]) -> list[Offer]:
        own, sheets, fighting = self.offers(scene), self._sheet_offers(scene), self.fighting
        if not fighting:
            return [*own, *sheets]
        if scene.round:
            return [*fighting.fight_offers(scene), *own, self._quick_offer(scene), *sheets, *fighting.npc_offers(scene)]
        return [*own, *fighting.start_offers(scene), *sheets, *fighting.npc_offers(scene)]

    def _sheet_offers(self, scene: Scene[S, R]) -> list[Offer]:
        people = [who for who in scene.present if not scene.is_secret(who) and self._sheet_options(scene, who)]
        return [Offer("sheet", "Change a sheet", partial(self._change_sheet, scene, people))] if people else []

    def _sheet_options(self, scene: Scene[S, R], person: Person[S]) -> dict[str, str]:
        return settable(self.controls(scene, person)) | ({"": "Heal in full"} if self.hurts else {})

    def _change_sheet(self, scene: Scene[S, R], people: list[Person[S]]) -> Asking[Outcome]:
        person = yield from scene.pick("who", "Whose sheet?", people)
        controls = self.controls(scene, person)
        key = yield from choose("gauge", person.short, self._sheet_options(scene, person))
        if self.hurts and not key:
            return healing.heal(scene, self.hurts, person)
        level = yield from ask_level(next(gauge for gauge, _ in controls if gauge.key == key), person.short)
        return set_level(scene, person, controls, key, level)

    def _is_hurt(self, scene: Scene[S, R], person: Person[S]) -> bool:
        return self.hurts is not None and scene.read(self.hurts, person) != self.hurts()

    def _healing_offers(self, scene: Scene[S, R]) -> list[Offer]:
        hurt = [who for who in scene.characters if self._is_hurt(scene, who) and self.fallen(scene, who) != DEAD]
        return healing.offers(scene, self.hurts, hurt, partial(self.after_rest, scene)) if self.hurts and hurt else []

    def _roster_entry(self, scene: Scene[S, R], person: Person[S]) -> RosterEntry:
        secret = scene.is_secret(person)
        return RosterEntry(
            id=person.id,
            name=person.name,
            npc=person.npc,
            state=self.fallen(scene, person),
            acting=False,
            secret=secret,
            gauges=tuple(gauge for gauge, _ in self.controls(scene, person)),
            short=person.short,
            down=self.is_down(scene, person),
            condition=self.condition(scene, person) if self._is_hurt(scene, person) and not secret else "",
        )


def _with_answers(action: Asking[Outcome]) -> Asking[tuple[Outcome, list[tuple[Step, object]]]]:
    """Play an action, and return its steps and their answers with its outcome."""
    answered: list[tuple[Step, object]] = []
    try:
        step = next(action)
        while True:
            answer = yield step
            answered.append((step, answer))
            step = action.send(answer)
    except StopIteration as end:
        return end.value, answered


def _is_good_for_party(scene: Scene[Any, Any], outcome: Outcome) -> bool | None:
    """A wound is good if its `victim` is a foe. Otherwise a success is good, unless `who` is a foe."""
    if outcome.good is not None:
        return outcome.good
    if victim := scene.find(outcome.record.get("victim")):
        return victim.foe
    actor = scene.find(outcome.record.get("who"))
    return None if outcome.success is None else outcome.success != bool(actor and actor.foe)
