"""Parses the rules that run before and after a roll, such as `add 1 to Stress if failure`.

rule   = effect ["if" condition]
effect = "add" amount "to" place | "take" amount "from" place {"then" place} | "set" place "to" amount
       | ["they"] "become" condition | "end" ["their"] condition | "use" variant
       | ["they"] "roll" name {"or" name} ["against" formula] ["with" formula "dice"]
       | ["they"] "deal" ["half" | "double"] ["exploding"] "damage" ["with double dice"] ["+" dice]
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from rules.dice import RulesError
from rules.dice.expression import Expression
from rules.dice.notation import parse_notation
from rules.house.effects import STAKE, THEIR, Become, Change, Deal, Effect, NextRoll, Rule, Use
from rules.house.file.phrases import NamedFaces, Phrase
from rules.house.file.values import MAX_ENTRIES, at_place, read_text
from rules.house.formulas import ALWAYS, Formula, Predicate, measures_in
from rules.party import suggestion

_DEAL = re.compile(r"(they )?deal (half |double )?(exploding )?damage( with double dice)?(?: ?\+ ?(.+))?")
_ROLL = re.compile(r"(they )?roll (.+?)(?: against (.+?))?(?: with (.+) dice)?")
_HALVES = {"half ": 1, None: 2, "double ": 4}


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """What the rules in one place of the file may name and do."""

    names: Collection[str]
    places: Collection[str] = ()  # that they may change
    conditions: Collection[str] = ()
    variants: Collection[str] = ()
    rolls: Collection[str] = ()
    adds: bool = True  # False for rules that run any number of times
    deals: bool = False
    throws: bool = False  # an amount may be dice
    groups: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # empty where no dice have been thrown
    symbols: NamedFaces = field(default_factory=dict)

    def rules(self, value: object) -> tuple[Rule, ...]:
        """From a list of sentences, or one."""
        texts = value if isinstance(value, list) else [value]
        if len(texts) > MAX_ENTRIES:
            raise RulesError(f"has {len(texts)} rules; use at most {MAX_ENTRIES}")
        rules = []
        for index, text in enumerate(texts):
            with at_place(index):
                effect, found, when = read_text(text).casefold().removesuffix(".").partition(" if ")
                rules.append(Rule(self._effect(effect.rstrip(",")), self.predicate(when) if found else ALWAYS))
        return tuple(rules)

    def predicate(self, value: object) -> Predicate:
        predicate = self._phrase(re.sub("(?i)they are not ", "not they are ", read_text(value))).condition({})
        self._check_dice(predicate)
        return predicate

    def formula(self, value: object) -> Formula:
        formula = self._phrase(value).formula()
        self._check_dice(formula)
        return formula

    def _phrase(self, value: object) -> Phrase:
        return Phrase(read_text(value), self.names, self.groups, self.symbols, flags=True)

    def _check_dice(self, tree: object) -> None:
        if measures_in(tree) and not self.groups:
            raise RulesError("reads dice, but none have been thrown here; move it to a roll's after = [...]")

    def _effect(self, text: str) -> Effect:
        if self.adds and (match := re.fullmatch(r"add (.+) to (.+)", text)):
            return Change(1, self._amount(match[1]), (self._place(match[2]),))
        if self.adds and (match := re.fullmatch(r"take (.+) from (.+)", text)):
            return Change(-1, self._amount(match[1]), tuple(map(self._place, re.split(",? then ", match[2]))))
        if match := re.fullmatch(r"set (.+?) to (.+)", text):
            return Change(0, self._amount(match[2]), (self._place(match[1]),))
        if self.conditions and (match := re.fullmatch(r"(they )?become (.+)|end (their )?(.+)", text)):
            place = THEIR * bool(match[1] or match[3]) + _one_of(match[2] or match[4], self.conditions, "condition")
            return Become(self._place(place)) if match[2] else Change(0, 0, (self._place(place),))
        if self.variants and (match := re.fullmatch(r"use (.+)", text)):
            return Use(_one_of(match[1], self.variants, "variant"))
        if self.rolls and (match := _ROLL.fullmatch(text)):
            names = tuple(_one_of(name, self.rolls, "roll") for name in match[2].split(" or "))
            target, dice = (self.formula(part) if part else None for part in match.group(3, 4))
            return NextRoll(names, bool(match[1]), target, dice)
        if self.deals and (match := _DEAL.fullmatch(text)):
            plus = parse_notation(match[5]) if match[5] else None
            return Deal(bool(match[1]), _HALVES[match[2]], bool(match[4]), bool(match[3]), plus)
        raise RulesError(f"cannot read {text!r}; a rule here is like {self._examples()}")

    def _examples(self) -> str:
        examples = {
            "add 1 to X": self.adds,
            "take 1 from X": self.adds,
            "set X to 1": True,
            "become X": self.conditions,
            "end X": self.conditions,
            "use X": self.variants,
            "roll X": self.rolls,
            "deal damage": self.deals,
        }
        return ", ".join(f'"{example}"' for example, allowed in examples.items() if allowed)

    def _place(self, text: str) -> str:
        name = text.removeprefix("the ")
        if name not in self.places:
            own = [place for place in self.places if place.startswith(THEIR) == name.startswith(THEIR)]
            remedy = suggestion(name, own) if own else "name it under [tracks] first"
            raise RulesError(f"{text!r} cannot be changed here; {remedy}")
        return name

    def _amount(self, text: str) -> "Formula | Expression":
        if text.removeprefix("the ") == STAKE and STAKE in self.names:
            return STAKE
        if not re.search(r"\b[0-9]*d[0-9]", text):
            return self.formula(text)
        if not self.throws:
            raise RulesError(f"{text!r} has dice, but nothing is thrown here; use a number")
        return parse_notation(text)


def _one_of(name: str, known: Collection[str], kind: str) -> str:
    if name not in known:
        raise RulesError(f"there is no {kind} {name!r}; {suggestion(name, known)}")
    return name
