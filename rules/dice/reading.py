"""A roll said back in words, so that the player can see how it was understood."""

from rules.dice.expression import FUDGE, Best, Dice, Expression, Faces, Keep, Product, Term


def in_words(expression: Expression) -> str:
    """Such as `Stealth: 2d20 (keep the highest) plus 4`."""
    words = " ".join(f"{'plus ' * (term.sign > 0)}{_term(term)}" for term in expression.terms).removeprefix("plus ")
    return f"{expression.comment}: " * bool(expression.comment) + (words or "0")


def _term(term: Term) -> str:
    match node := term.node:
        case Dice():
            name = f"{node.count}d{node.sides}" if node.sides != FUDGE else _fudge_dice(node.count)
            clauses = _modifiers(node)
            words = f"{name} ({'; '.join(clauses)})" if clauses else name
        case Product() if node.divides:
            words = f"{_term(node.left)} divided by {_term(node.right)} (round down)"
        case Product():
            words = f"{_term(node.left)} times {_term(node.right)}"
        case Best():
            rolls = " and ".join(f"({in_words(roll)})" if roll.terms[1:] else in_words(roll) for roll in node.rolls)
            words = f"({_keep(node.keep)} of {rolls})" if node.keep else f"(the sum of {rolls})"
        case Expression():
            words = f"({in_words(node)})"
        case _:
            words = str(node)
    return "minus " * (term.sign < 0) + words + f" [{term.label}]" * bool(term.label)


def _fudge_dice(count: int) -> str:
    return f"{count} Fudge {'die' if count == 1 else 'dice'}"


def _modifiers(dice: Dice) -> list[str]:
    """In the order in which they apply."""
    clauses = ["two d6s, the tens first"] if dice.sides == 66 else []
    if dice.reroll:
        faces = " or ".join(map(_faces, dice.reroll.faces))
        clauses.append(f"throw any {faces} again {'once' if dice.reroll.once else 'until it is not'}")
    if explode := dice.explode:
        earns = "adds another throw to that die" if explode.compound else "earns another die"
        clauses.append(f"each {_faces(explode.faces)} {earns}{', once' * explode.once}")
    limits = (("least", dice.low), ("most", dice.high))
    clauses += [f"a face counts as at {end} {limit}" for end, limit in limits if limit is not None]
    if dice.keep:
        clauses.append(_keep(dice.keep))
    if dice.counting:
        successes, failures = dice.counting
        clauses.append(
            f"count each {_faces(successes)}" + (f", less one for each {_faces(failures)}" if failures else "")
        )
    return clauses


def _faces(faces: Faces) -> str:
    return f"{faces.number}{ {'=': '', '>=': ' or more', '<=': ' or less'}[faces.comparison] }"


def _keep(keep: Keep) -> str:
    end = "highest" if keep.highest != keep.drops else "lowest"
    return f"{'drop' if keep.drops else 'keep'} the {end}" + f" {keep.number}" * (keep.number != 1)
