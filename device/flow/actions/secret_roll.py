"""Rolls that the tray makes out of sight, for the GM or for one player. The screen does not change."""

from dataclasses import replace

from device.flow.actions.commit import record
from device.flow.events import SecretRoll
from device.flow.facts import SECRET, Fact, RecordedDie, RecordedPool
from device.flow.state import State
from rules.dice.expression import Expression
from rules.dice.reading import in_words
from rules.dice.scoring import roll_with
from rules.viewer import GM, GM_NAME


def roll_in_secret(event: SecretRoll, state: State) -> State:
    """A player's roll is an ordinary fact that only they see. The GM's own changes nothing, so it is not undone."""
    expression, dice = event.expression or Expression.of(die.sides for die in event.dice), iter(event.dice)
    rolled, written = roll_with(expression, lambda sides: next(dice)), str(replace(expression, comment=""))
    is_pool = (
        expression.is_simple and not expression.plus and expression.added_dice == tuple(d.sides for d in event.dice)
    )
    fields = {
        "pool": written,
        "groups": [group.label for group in state.game.group(event.dice)] if is_pool else [],
        "total": rolled.total,
        "faces": rolled.text,
        "reading": in_words(expression),
    }
    pool = RecordedPool(GM_NAME, tuple(RecordedDie(die.sides, die.value, "rolled") for die in event.dice), SECRET)
    fact = Fact(
        state.play.fact_count + 1, SECRET, "A secret roll", fields, (pool,), state.game.house_rules, audience=GM
    )
    if event.audience == GM:
        return state.with_play(fact_count=fact.number).with_status(unsaved=(*state.status.unsaved, fact))
    summary = f"{expression.comment or 'Secret roll'}: {rolled.total} on {written} ({rolled.text})"
    fields |= {"expression": written, "request": None, "score": rolled.total}
    return record(replace(fact, kind="roll", summary=summary, record=fields, audience=event.audience), state)
