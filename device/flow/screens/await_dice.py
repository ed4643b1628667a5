"""Screens on which the tray waits for a pool's dice, or has something to ask about them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from device.flow.model.action import pools_of
from device.flow.model.pool_entry import Need, PoolEntry
from device.flow.model.tray_die import TrayDie
from device.flow.screens.corrections import CorrectDie, EnterDice
from device.flow.screens.options_menu import OptionsMenu, options, shortcuts
from device.flow.screens.questions import dial_for
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import (
    carousel,
    face_name,
    list_screen,
    opens,
    pool_step,
    sides_of,
    tray_map,
    value_text,
)
from device.flow.state import Overlay, State
from device.flow.throws.queue import on_its_own
from device.flow.throws.routing import route_throw
from rules.dice import MAX_DICE, describe, shape_names
from rules.steps import Roller, ThrowPool


def await_dice_screen(step: ThrowPool, state: State) -> Screen:
    entry = state.action.entry(step.key)
    match entry.need(step):
        case Need.REROLL:
            return _reroll_screen(step, entry, state)
        case Need.WHOSE:
            return _whose_screen(step, entry, state)
        case Need.AGAIN:
            return _again_screen(step, entry, state)
        case Need.READING:
            return CorrectDie(step.key, entry.in_doubt(step) or 0).screen(state)
        case Need.RIGHT_DICE:
            return _wrong_dice_screen(step, entry, state)
        case Need.MORE:
            return _handful_screen(step, entry, state)
        case Need.OWED:
            return _owed_screen(step, entry, state)
        case _:
            return _throw_screen(step, state)


def _throw_screen(step: ThrowPool, state: State) -> Screen:
    headline = step.prompt or f"Throw {step.pool or ''}".strip()
    computed = state.status.odds
    odds = (computed[1],) if computed and computed[0] == step.odds else ()
    asked = {each.key for each in pools_of(state.progress)}
    early = sum(len(entry.dice) for key, entry in state.action.entries.items() if key not in asked and entry.early)
    lines = (f"{early} dice wait their turn", *step.lines[1:]) if early else step.lines
    view = View(step.title, headline, lines + odds, () if step.aside else sides_of(state)[-1:])
    if step.pool and step.roller is not Roller.HAND:
        ok = ButtonAction("roll", lambda: state.with_status(rolling=True))
    elif "camera" in state.status.broken:
        ok = opens(state, "enter", EnterDice(step.key, step.default_shape))
    else:
        ok = _options_button(state, OptionsMenu())
    return Screen(view, ok, dial_for(step.dial, state), taps=partial(options, state))


def _handful_screen(step: ThrowPool, entry: PoolEntry, state: State) -> Screen:
    missing = entry.missing(step)
    headline = f"{len(entry.dice)} of {len(entry.dice) + len(missing)} dice" if missing else "More dice"
    one_shape = len(set(missing.shapes)) == 1
    more = f"{len(missing)} more d{missing.shapes[0]}" if one_shape else f"{missing} more" if missing else "the rest"
    view = View(f"{step.who}'s dice", headline, (f"throw {more}",), sides_of(state)[-2:])
    ok = _options_button(state, HandfulOptions(step.key))
    return Screen(view, ok, dial_for(step.dial, state), taps=partial(_handful_options, step, state))


@dataclass(frozen=True)
class HandfulOptions(OverlayScreen):
    key: str

    def screen(self, state: State) -> Screen:
        return list_screen(state, View("Options"), _handful_options(pool_step(self.key, state), state))


def _handful_options(step: ThrowPool, state: State) -> list[ButtonAction]:
    enough = _accept_button(f"Use these {len(state.action.entry(step.key).dice)}", step, state)
    return [*[enough] * (not step.exact), *options(state)]


def _options_button(state: State, overlay: Overlay) -> ButtonAction:
    return replace(opens(state, "by name" if shortcuts(state) else "change", overlay), role="options")


def _accept_button(label: str, step: ThrowPool, state: State) -> ButtonAction:
    entry = state.action.entry(step.key)
    accepted = replace(entry.keeping(entry.allowed_dice(step)), accepted=True, unfinished=False, owed=0)
    return ButtonAction(label, partial(state.with_entry, step.key, accepted))


def _again_screen(step: ThrowPool, entry: PoolEntry, state: State) -> Screen:
    index, die = next((i, die) for i, die in enumerate(entry.dice) if die.unsettled)
    lines = (f"Throw that {f'd{die.sides}' if die.sides else 'die'} again",)
    view = View(
        f"{step.who}'s dice", "Cocked" if die.query == "cocked" else "Half out", lines, marks=tray_map(entry, index)
    )
    return Screen(view, opens(state, "it counts", CorrectDie(step.key, index)))


def _owed_screen(step: ThrowPool, entry: PoolEntry, state: State) -> Screen:
    them = "it" if entry.owed == 1 else "them"
    view = View(f"{step.who}'s dice", f"{entry.owed} jumped out", (f"Throw {them} again",), sides_of(state)[-2:])
    return Screen(view, _accept_button(f"skip {them}", step, state))


def _reroll_screen(step: ThrowPool, entry: PoolEntry, state: State) -> Screen:
    assert entry.reroll
    throw, kept = entry.reroll.throw, replace(entry, reroll=None)
    replaced = entry.rerolled(step, state.action.handfuls + 1)
    old = _values(die for die in entry.dice if die.id in entry.reroll.replaces)
    as_it_was = state.with_entry(step.key, kept)
    choices = [
        ButtonAction("Yes, replace", partial(state.with_entry, step.key, replaced)),
        ButtonAction(f"No, keep {old}", lambda: as_it_was),
        ButtonAction("It is a new throw", lambda: route_throw(on_its_own(throw), as_it_was)),
    ]
    view = View(f"{step.who}: reroll?", lines=(f"Replace {old} with {_values(replaced.last_handful)}?",))
    return list_screen(state, view, choices)


def _values(dice: Iterable[TrayDie]) -> str:
    return " ".join(value_text(die.face) if die.face else "?" for die in dice)


def _whose_screen(step: ThrowPool, entry: PoolEntry, state: State) -> Screen:
    """Steps through the dice that may be the knocked one. The last stop is that it left the tray."""
    asked = replace(entry, knocked=entry.knocked[1:])
    stops = [
        (
            View(
                "Dice were knocked",
                face_name(entry.dice[index].face),
                ("Was it here before?",),
                marks=tray_map(entry, index),
            ),
            ButtonAction("yes", partial(state.with_entry, step.key, asked.changing(index, None))),
        )
        for index in entry.suspects
    ]
    none = View("Dice were knocked", "None of them", (f"All of these are {step.who}'s new dice",))
    return carousel(state, "next", [*stops, (none, ButtonAction("yes", partial(state.with_entry, step.key, asked)))])


def _wrong_dice_screen(step: ThrowPool, entry: PoolEntry, state: State) -> Screen:
    seen = Counter(die.sides for die in entry.dice)
    sees = describe(list(seen.elements()))
    needs = f"at most {MAX_DICE}" if len(entry.dice) > MAX_DICE else step.pool or shape_names(step.shapes, "or")
    choices: list[ButtonAction] = []
    allowed = entry.allowed_dice(step)
    strays = len(entry.dice) - len(allowed)
    if 0 < len(allowed) <= MAX_DICE and not step.exact:
        choices.append(_accept_button("Leave the other out" if strays else "Accept them", step, state))
    elif strays and not entry.keeping(allowed).shortfall(step):
        choices.append(_accept_button("Leave the other out", step, state))
    # Of too many dice of one shape, nobody can say which were meant.
    right = [die for die in entry.dice if die.sides and step.pool and seen[die.sides] <= step.pool.count(die.sides)]
    if right and step.pool and len(right) < len(step.pool):
        choices.append(
            ButtonAction(f"Keep {len(right)}, throw more", lambda: state.with_entry(step.key, entry.keeping(right)))
        )
    screen = list_screen(
        state, View(f"{step.who}: wrong dice", lines=(f"needs {needs},", f"sees {sees}")), [*choices, *options(state)]
    )
    return replace(screen, back=ButtonAction("retake", state.back) if state.play.trail else None)
