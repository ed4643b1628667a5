"""What a player may decide once the dice are down: a push, and which dice to keep. The best is proposed."""

from rules.house import wording
from rules.house.definition import Variant
from rules.house.odds.outcomes import Plan, push_line
from rules.house.play.throws import Dice, explode, pushable, reroll
from rules.house.pools import PoolDie
from rules.house.scoring import Hand, Numbers, sets_of, ways_to_pick, worth_of
from rules.steps import Asking, Choose, ChooseSeveral, KeepSet, OddsRequest, Option, ThrowPool, kept_key

_MAX_WAYS = 10


def proposed_push(variant: Variant, dice: Dice) -> list[int]:
    """The positions of the dice that may be pushed, or of the worst of them if the price buys only some."""
    most = variant.price.dice if variant.price else None
    worst_first = sorted(pushable(dice, variant.rerolls), key=lambda i: worth_of(variant, *dice[i][:2], dice[i].group))
    return sorted(worst_first[:most])


def offer_push(
    plan: Plan, first: ThrowPool, prefix: str, dice: Dice, price: str, *, shows_odds: bool
) -> Asking[Dice | None]:
    """The dice after the push, or None if the player stands. `price` is such as `1 Luck`."""
    variant = plan.variant
    if not (which := proposed_push(variant, dice)):
        return None
    who, whose = first.who, first.whose
    options = (Option("stand", "Do not push"), Option("push", f"Push for {price}" if price else "Push"))
    answer = yield Choose(
        key=f"{prefix}push",
        title="Push",
        who=who,
        whose=whose,
        options=options,
        assumed="stand",
        inline=True,
        on_throw="push",
    )
    if answer == "stand":
        return None
    if variant.price and (most := variant.price.dice):
        labels = {str(index): wording.die_name(dice[index]) for index in pushable(dice, variant.rerolls)}
        proposed = tuple(map(str, which))
        ticked = yield ChooseSeveral(
            key=f"{prefix}push/dice",
            title=f"Dice to push, up to {most}",
            who=who,
            whose=whose,
            options=tuple(Option(*pair) for pair in labels.items()),
            start=proposed,
            assumed=proposed,
        )
        if not (which := [int(index) for index in ticked[:most]]):
            return None
    pool = tuple(PoolDie(die.sides, die.group, None if i in which else die.value) for i, die in enumerate(dice))
    odds = OddsRequest(push_line, (plan._replace(dice=pool),)) if shows_odds else None
    dice = yield from reroll(variant, first, "push", "Push", dice, which, odds)
    return (yield from explode(variant, first, "pushed", dice, which))


def choose_hand(variant: Variant, numbers: Numbers, step: ThrowPool, dice: Dice) -> Asking[Hand]:
    """With the set that the player keeps, or the dice that they pick, if the game has either."""
    hands: dict[str, Hand] = {}
    if variant.keeps_set:
        hands = {str(each): Hand(dice, kept=each) for each in sets_of(variant, numbers, dice)}
    elif variant.picks:
        for way in ways_to_pick(variant, dice)[:_MAX_WAYS]:
            hands[" ".join(f"d{dice[i].sides}={wording.dice_text([dice[i]])}" for i in way)] = Hand(dice, picked=way)
    if not hands:
        return Hand(dice)
    options = tuple(Option(name, name) for name in hands)
    kept = yield KeepSet(
        key=kept_key(step.key),
        title=f"{step.who}'s {'set' if variant.keeps_set else 'dice'}",
        who=step.who,
        whose=step.whose,
        options=options,
        assumed=options[0].id,
    )
    return hands[kept]
