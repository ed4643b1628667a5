"""Pages on which the tray waits for a pool's dice, or has something to ask about them."""

from collections import Counter
from dataclasses import replace
from functools import partial

from device.flow.corrections import die_page, entry_page
from device.flow.fixes import fixes, fixes_page
from device.flow.questions import dial_for
from device.flow.state import State
from device.flow.tally import Need, Tally
from device.flow.view import Key, Page, View
from device.flow.widgets import Choice, Screen, carousel, face_name, listing, opens, sides_of, tray_map
from rules.dice import MOST_DICE, Pool, describe
from rules.steps import Roller, ThrowPool


def gathering_page(step: ThrowPool, state: State) -> Screen:
    tally = state.action.tally(step.key)
    match tally.need(step.pool):
        case Need.WHOSE:
            return _whose_page(step, tally, state)
        case Need.AGAIN:
            return _again_page(step, tally, state)
        case Need.READING:
            return die_page(step, next(i for i, die in enumerate(tally.dice) if die.query), state)
        case Need.RIGHT_DICE:
            return _wrong_dice_page(step, tally, state)
        case Need.MORE:
            return _handful_page(step, tally, state)
        case _:
            return _throw_page(step, state)


def _throw_page(step: ThrowPool, state: State) -> Screen:
    headline = step.prompt or f"Throw {step.pool or ''}".strip()
    odds = (state.odds[1],) if state.odds and state.odds[0] == step.odds else ()
    view = View(step.title, headline, step.lines + odds, () if step.aside else sides_of(state)[-1:])
    if step.pool and step.roller is not Roller.HAND:
        ok = Key("roll", lambda: replace(state, rolling=True))
    elif "camera" in state.broken:
        ok = opens(state, "enter", partial(entry_page, step, step.usual))
    else:
        ok = opens(state, "options", fixes_page)
    return Page(view, ok, dial_for(step.dial, state), taps=partial(fixes, state))


def _handful_page(step: ThrowPool, tally: Tally, state: State) -> Screen:
    missing = tally.missing(step.pool) if step.pool else Pool()
    headline = f"{len(tally.dice)} of {len(tally.dice) + len(missing)}" if missing else f"{len(tally.dice)} so far"
    one_shape = len(set(missing.shapes)) == 1
    more = f"{len(missing)} more d{missing.shapes[0]}" if one_shape else f"{missing} more" if missing else "the rest"

    def options(state: State) -> list[Choice]:
        enough = Key(f"Use these {len(tally.dice)}", lambda: state.with_tally(step.key, _accepted(tally)))
        return [*[enough] * (not step.exact), *fixes(state)]

    view = View(f"{step.who}'s dice", headline, (f"throw {more}",), sides_of(state)[-2:])
    ok = opens(state, "options", lambda state: listing(state, View("Options"), options(state)))
    return Page(view, ok, dial_for(step.dial, state), taps=partial(options, state))


def _accepted(tally: Tally) -> Tally:
    return replace(tally.keeping(die for die in tally.dice if die.face), accepted=True, unfinished=False)


def _again_page(step: ThrowPool, tally: Tally, state: State) -> Screen:
    index, die = next((i, die) for i, die in enumerate(tally.dice) if die.unsettled)
    lines = (f"Throw that {f'd{die.sides}' if die.sides else 'die'} again",)
    view = View(
        f"{step.who}'s dice", "Cocked" if die.query == "cocked" else "Half out", lines, marks=tray_map(tally, index)
    )
    return Page(view, opens(state, "it counts", partial(die_page, step, index)))


def _whose_page(step: ThrowPool, tally: Tally, state: State) -> Screen:
    """Steps through the dice that may be the knocked one. The last stop is that it left the tray."""
    asked = replace(tally, knocked=tally.knocked[1:])
    stops = [
        (
            View(
                "Dice were knocked",
                face_name(tally.dice[index].face),
                ("Was it here before?",),
                marks=tray_map(tally, index),
            ),
            Key("yes", partial(state.with_tally, step.key, asked.changing(index, None))),
        )
        for index in tally.suspects
    ]
    none = View("Dice were knocked", "None of them", (f"All of these are {step.who}'s new dice",))
    return carousel(state, "next", [*stops, (none, Key("yes", partial(state.with_tally, step.key, asked)))])


def _wrong_dice_page(step: ThrowPool, tally: Tally, state: State) -> Screen:
    seen = Counter(die.sides for die in tally.dice)
    sees = describe(list(seen.elements()))
    needs = f"at most {MOST_DICE}" if len(tally.dice) > MOST_DICE else step.pool or "d6, d8 or d10"
    choices: list[Choice] = []
    if 0 < len(tally.faces) <= MOST_DICE and not step.exact:
        choices.append(
            Key(
                "Leave the other out" if seen[None] else "Accept them",
                lambda: state.with_tally(step.key, _accepted(tally)),
            )
        )
    # Of too many dice of one shape, nobody can say which were meant.
    right = [die for die in tally.dice if die.sides and step.pool and seen[die.sides] <= step.pool.counts[die.sides]]
    if right and step.pool and len(right) < len(step.pool):
        choices.append(Key(f"Keep {len(right)}, throw more", lambda: state.with_tally(step.key, tally.keeping(right))))
    page = listing(
        state, View(f"{step.who}: wrong dice", lines=(f"needs {needs},", f"sees {sees}")), [*choices, *fixes(state)]
    )
    return replace(page, back=Key("retake", state.back) if state.trail else None)
