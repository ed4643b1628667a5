"""An evening as the players may read it: nothing undone, nothing secret, and no housekeeping."""

import heapq
import logging
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from device.flow.facts import DIE_TEST, UNDO, Fact
from device.history.public_fact import PublicFact, public_fact
from device.storage.journal import queries
from device.storage.journal.evenings import Evening, evenings, find_evening
from rules.game import Game
from rules.recap import Importance, default_importance
from rules.simple import SimpleGame

log = logging.getLogger(__name__)
MAX_HIGHLIGHTS = 8


@dataclass(frozen=True)
class Recap:
    evening: int
    time: str
    rolls: int
    fights: int
    highlights: list[str]  # in the order in which they happened
    party: list[str]  # how each character stood at the end of it


def _importance(fact: Fact, game: Game | None) -> Importance:
    if fact.kind in (UNDO, DIE_TEST):
        return Importance.HOUSEKEEPING
    try:
        return (game.importance if isinstance(game, SimpleGame) else default_importance)(fact.as_json())
    except Exception as error:  # one odd fact must not cost the evening its recap
        log.warning("fact %d could not be weighed for the recap (%r)", fact.number, error)
        return Importance.ROUTINE


def _story(
    database: sqlite3.Connection, campaign: str, game: Game | None, evening: Evening
) -> Iterator[tuple[Importance, PublicFact]]:
    for fact, _, undone in queries.history(database, campaign, evening.first - 1, evening.last + 1):
        if not undone and (public := public_fact(fact)) and (importance := _importance(fact, game)):
            yield importance, public


def _party(database: sqlite3.Connection, campaign: str, game: Game | None, evening: Evening) -> list[str]:
    return [*game.party_status(queries.notes_after(database, campaign, evening.last))] if game else []


def recap(
    database: sqlite3.Connection, campaign: str, game: Game | None, evening: Evening, *, with_party: bool = True
) -> Recap:
    """Of highlights that are equally important, the later ones are kept."""
    rolls = fights = 0
    best: list[tuple[Importance, int, str]] = []
    for importance, fact in _story(database, campaign, game, evening):
        fights += fact.kind == "fight"
        rolls += bool(fact.pools) and fact.kind != "fight"
        if importance >= Importance.NOTABLE:
            keep = heapq.heappush if len(best) < MAX_HIGHLIGHTS else heapq.heappushpop
            keep(best, (importance, fact.number, fact.summary))
    highlights = [summary for _, _, summary in sorted(best, key=lambda each: each[1])]
    party = _party(database, campaign, game, evening) if with_party else []
    return Recap(evening.number, evening.time, rolls, fights, highlights, party)


def _plain(text: str) -> str:
    """Markdown that shows as this text. Discord pings for `\\@everyone` too, so an invisible space follows the sign."""
    return re.sub(r"([\\`*_\[\]<>#|~&!])", r"\\\1", " ".join(text.split())).replace("@", "@\N{ZERO WIDTH SPACE}")


def _local_date(time: str) -> str:
    try:
        return datetime.fromisoformat(time).astimezone().date().isoformat()
    except (ValueError, OverflowError):  # a damaged time must not cost the evening its recap
        return _plain(time[:10])


def _list(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"\n### {heading}\n\n"
        yield from (f"- {_plain(line)}\n" for line in lines)


def _sections(facts: Iterable[PublicFact]) -> Iterator[str]:
    heading = None  # None outside a fight
    for fact in facts:
        if fact.kind == "fight":
            yield f"\n### {_plain(fact.summary)}\n"
            heading = ""
            continue
        wanted = "### At the table" if heading is None else heading
        if "round" in fact.record:
            wanted = f"#### Round {fact.record['round']}"
        if wanted != heading:
            yield f"\n{wanted}\n\n"
        yield f"- {_plain(fact.summary)}\n"
        heading = None if fact.kind == "end" else wanted


def markdown(data: Path, campaign: str, game: Game | None, which: str | None) -> Iterator[str]:
    """One evening, by its number or `last`, or with None all of them. The party is given as the last one left it."""
    with queries.open_readonly(data) as database:
        chosen = [find_evening(database, campaign, which)] if which else evenings(database, campaign)
        yield f"# {_plain(campaign)}\n"
        for evening in chosen:
            assert database is not None
            summary = recap(database, campaign, game, evening, with_party=evening is chosen[-1])
            yield f"\n## Evening {evening.number}, {_local_date(evening.time)}\n"
            yield from _list("Highlights", summary.highlights)
            yield from _list("How the party stands", summary.party)
            yield from _sections(fact for _, fact in _story(database, campaign, game, evening))
