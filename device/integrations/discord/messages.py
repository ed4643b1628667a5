"""The text of a post, in Discord's Markdown."""

import re
from collections import Counter

from device.history.public_fact import PublicFact, PublicPool
from rules.dice import describe

TEST_MESSAGE = "This is the dice tray. Confirmed rolls will appear here."
MAX_LENGTH = 2000  # Discord's limit
_MAX_SUMMARY, _MAX_NAME = 300, 64  # before escaping, which at most doubles them
_SOURCES = {"corrected": "corrected", "entered": "entered", "rolled": "rolled by the tray"}
# Formatting, mentions, links and :emoji: codes. No line starts with users' text, so lists and headings cannot arise.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]@#]|:(?=\S)")


def _escaped(text: str, limit: int) -> str:
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return _MARKUP.sub(r"\\\g<0>", text if len(text) <= limit else text[: limit - 1] + "…")


def _pool_line(pool: PublicPool) -> str:
    """Such as `Ada: [3 3 3] 8 · 2d6+2d10, 1 corrected`."""
    groups = (f"[{' '.join(map(str, group))}]" if group[1:] else str(group[0]) for group in pool.groups)
    counts = Counter(die.source for die in pool.dice if die.source in _SOURCES)
    sources = (f"{count} " * (count < len(pool.dice)) + _SOURCES[source] for source, count in counts.items())
    notes = ", ".join((describe([die.sides for die in pool.dice]), *sources))
    return f"**{_escaped(pool.who, _MAX_NAME)}**: {' '.join(groups)} · {notes}"


def post_text(
    fact: PublicFact,
    campaign: str,
    *,
    undone: bool = False,
    replaced: PublicFact | None = None,
    repeat: bool = False,
) -> str:
    """`repeat` is for a post that may have arrived once already."""
    lines = [f"**{_escaped(fact.summary, _MAX_SUMMARY)}**", *(_pool_line(pool) for pool in fact.pools if pool.dice)]
    notes = [f"{_escaped(campaign, _MAX_NAME)}, roll {fact.number}"]
    if undone:
        lines = [f"~~{line}~~" for line in lines]
        notes.append("undone by the GM")
    if replaced:
        was = f", which was: {_escaped(replaced.summary, _MAX_SUMMARY)}" * (replaced.summary != fact.summary)
        notes.append(f"replaces roll {replaced.number}{was}")
    if repeat:
        notes.append("sent again; if it appears twice, it counts once")
    footer = "-# " + " · ".join(notes)
    shown = len(lines)
    while _length(text := "\n".join((*lines[:shown], *["…"] * (shown < len(lines)), footer))) > MAX_LENGTH:
        shown -= 1
    return text


def _length(text: str) -> int:
    """In UTF-16 units, the strictest way to count."""
    return len(text.encode("utf-16-le")) // 2
