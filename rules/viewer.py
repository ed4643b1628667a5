"""Who is looking: the table, one player or the GM. Every screen, page, post and file is made for one of them.

A Viewer also names an audience. What is for the table, everyone sees; what is for a player, the GM sees too.
"""

from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

D = TypeVar("D", bound="DataclassInstance")


class Role(StrEnum):
    TABLE = "table"
    PLAYER = "player"
    GM = "gm"


@dataclass(frozen=True)
class Viewer:
    role: Role
    character: str = ""  # the id of a player's sheet

    @classmethod
    def player(cls, character: str) -> "Viewer":
        return cls(Role.PLAYER, character)

    def sees(self, audience: "Viewer") -> bool:
        return self.role is Role.GM or audience in (TABLE, self)


TABLE, GM = Viewer(Role.TABLE), Viewer(Role.GM)
GM_NAME = "GM"  # for display only, as the thrower of a difficulty

# Marks a dataclass's field, as in `field(metadata=PUBLIC)`. A field without the mark is for the GM alone.
PUBLIC: Mapping[str, Viewer] = {"audience": TABLE}


def redact(value: D, viewer: Viewer) -> D:
    """A copy in which each field that the viewer may not see is back at its default."""
    secret = [each for each in fields(value) if not viewer.sees(each.metadata.get("audience", GM))]
    return replace(value, **{each.name: _default(each) for each in secret})


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()
