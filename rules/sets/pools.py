"""Which dice a character picks up."""

from rules.dice import Pool, RulesError

MAX_POSITIONING = 3


def character_pool(
    attribute: int, skill: int = 0, *, pursuit: bool = False, positioning: int = 0, extra: int = 0
) -> Pool:
    """`extra` is the dice that the GM or an Impairment adds or takes away."""
    if attribute < 1:
        raise RulesError(f"an Attribute of {attribute} is impossible; use 1 or more")
    if skill < 0:
        raise RulesError(f"a Skill of {skill} is impossible; use 0 or more")
    if not 0 <= positioning <= MAX_POSITIONING:
        raise RulesError(f"Positioning of {positioning} is impossible; use 0 to {MAX_POSITIONING}")
    size = max(1, attribute + positioning + extra)
    skilled = min(skill, size)
    return Pool(d6=skilled, d8=size - skilled) if pursuit else Pool(d6=skilled, d10=size - skilled)
