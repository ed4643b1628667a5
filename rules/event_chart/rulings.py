"""The house rules that a group may set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rulings:
    """This game has no house rules: its charts are the group's own."""
