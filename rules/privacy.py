"""What the table may see of a fact, and what is for the GM alone.

A fact's summary and dice are public, unless its record is marked as concealed. Of the record, only PUBLIC_KEYS
are: any other key may hold a figure from a secret sheet. A fact's changes are never public.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rules.game import RosterEntry
from rules.steps import Outcome
from rules.viewer import GM, TABLE, Viewer

GM_ONLY = "gm_only"  # the record's key for {"summary": the GM's version, "concealed": bool}
PUBLIC_KEYS = frozenset(
    {"who", "rival", "victim", "order", "joined", "round", "skill", "weapon"}
    | {"success", "winner", "margin", "score", "outcome", "wound", "dead"}
)


def with_gm_summary(outcome: Outcome, summary: str) -> Outcome:
    """The table sees the outcome's own summary, and the GM's history shows this fuller one."""
    return replace(outcome, record={GM_ONLY: {"summary": summary, "concealed": False}, **outcome.record})


def conceal(outcome: Outcome) -> Outcome:
    """The table is not told of this outcome at all. Its summary moves into the record, for the GM's history."""
    mark = {"summary": outcome.summary, "concealed": True}
    return replace(outcome, summary="A secret change", record={**outcome.record, GM_ONLY: mark})


def is_concealed(record: Mapping[str, Any]) -> bool:
    return bool(record.get(GM_ONLY, {}).get("concealed"))


def gm_summary(summary: str, record: Mapping[str, Any]) -> str:
    return str(record.get(GM_ONLY, {}).get("summary", summary))


def public_record(record: Mapping[str, Any]) -> dict[str, Any]:
    return {} if is_concealed(record) else {key: value for key, value in record.items() if key in PUBLIC_KEYS}


def audience_of(outcome: Outcome) -> Viewer:
    """Who may see the verdict while it waits for its OK."""
    return GM if is_concealed(outcome.record) else TABLE


def roster_for(viewer: Viewer, roster: Iterable[RosterEntry]) -> list[RosterEntry]:
    if viewer == GM:
        return list(roster)
    return [replace(entry, gauges=(), condition="") if entry.secret else entry for entry in roster if not entry.hidden]
