"""Finds the pool that a new throw belongs to, and shares it between two pools if the GM's dice are in it."""

from collections import Counter
from dataclasses import replace

from device.flow.model.action import Action, pools_of
from device.flow.model.pool_entry import PoolEntry, TrayDie, allowed_shapes
from device.flow.state import State
from rules.dice import faces_of
from rules.steps import Choose, Outcome, ThrowPool
from vision.sighting import Throw

_TOO_ALIKE = "Colours too alike"
_GM = ThrowPool(key="", title="").who  # whose a pool is unless the game says otherwise


def next_pool(throw: Throw, action: Action, state: State) -> tuple[Action, ThrowPool] | None:
    """The pool that the action asks for next. At its outcome, that may be an optional one that the throw fits."""
    progress = action.progress(state.game, state.notes, on_guesses=True)
    if isinstance(progress.next, ThrowPool):
        return action, progress.next
    for step, answer in progress.answered if isinstance(progress.next, Outcome) else ():
        if isinstance(step, Choose) and step.on_throw not in (None, answer):
            chosen = action.with_answer(step.key, str(step.on_throw))
            then = chosen.progress(state.game, state.notes, on_guesses=True).next
            if isinstance(then, ThrowPool) and _fits(throw, then) and not _is_swept(throw, then, action):
                return chosen, then
    return None


def _fits(throw: Throw, step: ThrowPool) -> bool:
    shapes = Counter(die.sides for die in throw.dice)
    return shapes == Counter(step.pool.shapes) if step.pool else all(each in allowed_shapes(step) for each in shapes)


def _is_swept(throw: Throw, step: ThrowPool, action: Action) -> bool:
    """Whether dice that the step would leave lying are gone, so that this is the next player's roll."""
    tracked = [die for entry in action.entries.values() for die in entry.dice if die.id]
    return 0 < len(step.rethrown) < len(tracked) and not any(die.id in throw.lying for die in tracked)


def place_by_colour(throw: Throw, action: Action, step: ThrowPool, state: State) -> State:
    """Put the throw in the step's pool, except for dice whose colour says that they are the other side's."""
    split = state.status.colours.split(throw.dice)
    gms = throw.only([die for die, is_gms in zip(throw.dice, split.gms, strict=True) if is_gms])
    players = throw.only([die for die, is_gms in zip(throw.dice, split.gms, strict=True) if not is_gms])
    ours, theirs = (gms, players) if _is_gms(step, state) else (players, gms)
    whole = _named(action.with_throw(step, throw), step.key, state)
    borrowed = bool(ours.dice and step.pool and _fits(throw, step))
    if not gms.dice or not theirs.dice or borrowed or not (found := _other_side(theirs, action, step, state)):
        warn = split.too_alike and _other_side(throw, action, step, state)
        return state.with_action(whole).with_notice(_TOO_ALIKE) if warn else state.with_action(whole)

    shared, other = found
    if waiting := action.entry(other.key).dice:
        if ours.dice:
            return state.with_action(whole)
        # Two throws in the GM's colour: it is the player's too, so they go by turns.
        action = shared.with_entry(step.key, PoolEntry(waiting)).with_entry(other.key, PoolEntry())
        return state.with_action(action.with_throw(other, throw)).with_notice(_TOO_ALIKE)
    handful = action.handfuls + 1
    shared = shared.with_throw(other, theirs, handful)
    if not ours.dice:
        return state.with_action(shared.with_entry(other.key, replace(shared.entry(other.key), early=True)))
    return state.with_action(_named(_named(shared.with_throw(step, ours, handful), step.key, state), other.key, state))


def _is_gms(step: ThrowPool, state: State) -> bool:
    npcs = {card.id for card in state.game.roster(state.notes) if card.npc} if step.whose else set()
    return step.whose in npcs or (not step.whose and step.who == _GM)


def _other_side(throw: Throw, action: Action, step: ThrowPool, state: State) -> tuple[Action, ThrowPool] | None:
    """The pool after this one, if the other side throws it. Made-up dice stand in for this one, to look past it."""
    shapes = step.pool.shapes if step.pool else (step.usual,)
    stand_in = PoolEntry(tuple(TrayDie(faces_of(sides)[1], "entered") for sides in shapes))
    pools = {key: entry for key, entry in action.entries.items() if not entry.early}
    trial = replace(action, entries={**pools, step.key: stand_in})
    found = next_pool(throw, trial, state)
    if found is None or found[1].aside or _is_gms(found[1], state) == _is_gms(step, state):
        return None
    return replace(action, answers=found[0].answers), found[1]


def _named(action: Action, key: str, state: State) -> Action:
    """With the pool's thrower set from the colour of its dice, if nobody has been named."""
    if (player := state.status.colours.player_of(action.entry(key).dice)) is None:
        return action
    for step, answer in action.progress(state.game, state.notes, on_guesses=True).answered:
        if isinstance(step, Choose) and answer == "" and any(option.id == player for option in step.options):
            named = action.with_answer(step.key, player)
            progress = named.progress(state.game, state.notes, on_guesses=True)
            late_names = progress.next.throwers if isinstance(progress.next, Outcome) else {}
            whose = {pool.key: pool.whose for pool in pools_of(progress)} | {k: v[0] for k, v in late_names.items()}
            if whose.get(key) == player:
                return named
    return action
