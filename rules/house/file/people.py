"""Reads the parts of a house game's file that are about people: [tracks], [sheet] and [fight]."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rules.dice import RulesError
from rules.house import effects
from rules.house.definition import ATTACK, DAMAGE
from rules.house.effects import DEAD, DOWN, NPC, THEIR, THEY_ARE, ConditionKind, FightRules, SheetRules, Track
from rules.house.file.checks import DefinitionError
from rules.house.file.phrases import RESERVED_WORDS
from rules.house.file.sentences import Vocabulary
from rules.house.file.values import (
    MAX_LABEL_LENGTH,
    Settings,
    at_place,
    read_entries,
    read_key,
    read_list,
    read_number,
    read_settings,
    read_text,
)
from rules.house.formulas import MODIFIER, NATURAL, NEVER, PUSHED, SCORE, TARGET

MAX_TRACKS = 12
_TRACK_WORDS: dict[str, dict[str, Any]] = {
    "starts full": {"start": None},
    "lasting": {"lasting": True},
    "shared": {"shared": True, "lasting": True},
    "hidden at 0": {"minor": True},
    "does not stack": {"stacks": False},
}
_TAKEN = {SCORE, NATURAL, TARGET, MODIFIER, PUSHED, NPC, DOWN, DEAD, DAMAGE, effects.HEALING, effects.CRITICAL}
_TAKEN |= {effects.LEVEL, effects.STAKE, effects.SUCCEEDED, effects.FAILED, effects.EARLIER_ATTACKS}
_RULE_KEYS = ("damage", "healing", "always", "while down", "turn starts", "turn ends", "fight ends")


def read_sheet_rules(table: Settings) -> SheetRules:
    taken = set(_TAKEN)

    def key_of(name: str, reserved: Collection[str] = RESERVED_WORDS) -> str:
        key = name.casefold()
        words = key.split()
        fits = len(key) <= MAX_LABEL_LENGTH and all(map(str.isalpha, words)) and key not in {*taken, *reserved}
        if not fits or words[0] in ("their", "they", "full", "not") or {"if", "to", "from", "then"} & set(words):
            raise RulesError(f"{name!r} cannot be a name here; use letters, and words that no rule already uses")
        taken.add(key)
        return key

    def track(name: str, value: object) -> tuple[str, Track]:
        return key_of(name), _read_track(name, value)

    def conditions(value: object) -> dict[str, ConditionKind]:
        kinds = (ConditionKind(text.removesuffix(" N"), text.endswith(" N")) for text in read_list(value))
        return {key_of(kind.name): kind for kind in kinds}

    tracks: dict[str, tuple[str, Track]] = read_key(table, "tracks", lambda v: read_entries(v, track, MAX_TRACKS), {})
    sheet: Settings = read_key(table, "sheet", lambda v: read_settings(v, ("numbers", "conditions", "words")), {})
    with at_place("sheet"):
        return SheetRules(
            tracks=dict(tracks.values()),
            numbers=read_key(sheet, "numbers", lambda value: {key_of(name): name for name in read_list(value)}, {}),
            conditions=read_key(sheet, "conditions", conditions, {}),
            words=read_key(sheet, "words", lambda value: tuple(key_of(word, ()) for word in read_list(value)), ()),
        )


def _read_track(name: str, value: object) -> Track:
    track = Track(name)
    for part in map(str.casefold, read_list(value)):
        if match := re.fullmatch(r"(starts at|up to) (\S+)", part):
            level = read_number(match[2], 0, 9999)
            track = track._replace(full=level) if match[1] == "up to" else track._replace(start=level)
        elif part in _TRACK_WORDS:
            track = track._replace(**_TRACK_WORDS[part])
        else:
            known = ", ".join(f'"{words}"' for words in ("starts at 0", "up to 9", *_TRACK_WORDS))
            raise RulesError(f"cannot read {part!r}; describe a track with {known}")
    if track.shared and track.full is None:
        raise RulesError('is shared, so no sheet gives its full level; add one such as "up to 12"')
    if track.full is not None and (track.start or 0) > track.full:
        raise RulesError(f"starts above its full level of {track.full}; lower the start")
    return track


def vocabulary_for(sheet: SheetRules, *names: str, others: bool = True) -> Vocabulary:
    """For rules that read and change people. With `others`, there may be a second person, such as a target."""
    places = (*sheet.tracks, *sheet.conditions)
    theirs = [THEIR + name for name in sheet.names]
    theirs += [THEY_ARE + name for name in (*sheet.conditions, NPC, DOWN, DEAD)]
    return Vocabulary(
        names=(*names, *sheet.names, *theirs * others),
        places=(*places, *[THEIR + name for name in places] * others),
        conditions=sheet.conditions,
    )


def read_fight(value: object, sheet: SheetRules, rolls: Collection[str]) -> FightRules:
    table = read_settings(value, ("order", "attacks", "down", "dead", "loses turn", *_RULE_KEYS))
    if ATTACK not in rolls:
        raise RulesError('needs an attack; add [rolls.attack], with a line such as after = "deal damage if success"')
    if DAMAGE not in table:
        raise RulesError('does not say what damage does; add a line such as damage = "take damage from HP"')
    quiet = vocabulary_for(sheet, others=False)
    stateless = replace(quiet, names=[name for name in quiet.names if name not in (DOWN, DEAD)])
    turn = replace(quiet, rolls=rolls, throws=True)
    hurt = replace(vocabulary_for(sheet, DAMAGE, effects.CRITICAL), rolls=rolls, throws=True)
    healed = replace(turn, names=(*turn.names, effects.HEALING))
    order = read_key(table, "order", read_text, "GM")
    rolled = re.fullmatch(r"(?i)roll (.+)", order)
    by_number = not (rolled or re.fullmatch(r"(?i)(the )?gm.*", order))
    try:
        number = quiet.formula(order) if by_number else None
    except RulesError:
        remedy = 'write "roll Initiative", "GM", or a number from [sheet]'
        raise DefinitionError(f"cannot read {order!r}; {remedy}", "order") from None
    return FightRules(
        order_roll=rolled[1] if rolled else "",
        order_number=number,
        attacks=read_key(table, "attacks", lambda value: read_number(value, 1, effects.MAX_ATTACKS_A_TURN), 1),
        down=read_key(table, "down", stateless.predicate, NEVER),
        dead=read_key(table, "dead", stateless.predicate, NEVER),
        loses_turn=read_key(table, "loses turn", quiet.predicate, NEVER),
        damage=read_key(table, "damage", hurt.rules, ()),
        healing=read_key(table, "healing", healed.rules, ()),
        always=read_key(table, "always", replace(quiet, adds=False).rules, ()),
        while_down=read_key(table, "while down", turn.rules, ()),
        turn_starts=read_key(table, "turn starts", turn.rules, ()),
        turn_ends=read_key(table, "turn ends", turn.rules, ()),
        fight_ends=read_key(table, "fight ends", quiet.rules, ()),
    )
