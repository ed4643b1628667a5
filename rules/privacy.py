"""What each viewer may see of an outcome, of its record and of the roster."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rules.game import RosterEntry
from rules.steps import Outcome
from rules.viewer import GM, Viewer

# Any other key of a record may hold a figure from a secret sheet, and so is for the GM alone.
PUBLIC_KEYS = frozenset(
    {"who", "rival", "victim", "order", "joined", "round", "skill", "weapon"}
    | {"success", "winner", "margin", "score", "outcome", "wound", "dead"}
)
_PLAIN_ROLL_KEYS = frozenset({"expression", "request", "total"})


def conceal(outcome: Outcome) -> Outcome:
    """The table is not told of this outcome at all."""
    return replace(outcome, audience=GM)


def with_gm_summary(outcome: Outcome, summary: str) -> Outcome:
    """The table sees the outcome's own summary, and the GM's history shows this fuller one."""
    return replace(outcome, gm_summary=summary)


def audience_of(outcome: Outcome) -> Viewer:
    """Who may see the verdict while it waits for its OK."""
    return GM if outcome.reveals else outcome.audience


def is_plain_roll(record: Mapping[str, Any]) -> bool:
    return "expression" in record and "request" in record


def public_record(record: Mapping[str, Any]) -> dict[str, Any]:
    keys = PUBLIC_KEYS | _PLAIN_ROLL_KEYS if is_plain_roll(record) else PUBLIC_KEYS
    return {key: value for key, value in record.items() if key in keys}


def roster_for(viewer: Viewer, roster: Iterable[RosterEntry]) -> list[RosterEntry]:
    if viewer == GM:
        return list(roster)
    return [replace(entry, gauges=(), condition="") if entry.secret else entry for entry in roster if not entry.hidden]
