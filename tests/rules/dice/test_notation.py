"""Reading rolls: what each form means, what is refused, and that no text can crash the reader."""

import random
from contextlib import suppress

import pytest

from rules.dice import ALL_SHAPES, Pool, RulesError, faces_of
from rules.dice.distribution import NoOddsError, distribution
from rules.dice.expression import Expression, write
from rules.dice.faces import parse_faces
from rules.dice.notation import parse_dice_roll, parse_notation, parse_pool
from rules.dice.reading import in_words
from rules.dice.scoring import roll_with, score_faces
from rules.expressions import parse_expression


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (" D20 + 2 w 6 − 1 ", "1d20+2d6-1"),
        ("d20+-1", "1d20-1"),
        ("(2d4+1) × 10", "(2d4+1)*10"),
        ("2d6 x 5", "2d6*5"),
        ("floor(5d8/2)", "(5d8/2)"),
        ("5d8 K 2", "5d8kh2"),
        ("5d8 d1", "5d8dl1"),
        ("3d6-h", "3d6dh1"),
        ("4d6pl1", "4d6dl1"),
        ("4d6kh3!", "4d6!kh3"),
        ("2d6e6", "2d6!"),
        ("2d6mi2ma5", "2d6min2max5"),
        ("d%", "1d100"),
        ("4df", "4dF"),
        ("2d6r", "2d6rr1"),
        ("6d10>=7!", "6d10!cs>=7"),
        ("d8[ Cold  iron ]#  first blow", "1d8[Cold iron] # first blow"),
    ],
)
def test_other_spellings(text, read):
    assert str(parse_notation(text)) == read


@pytest.mark.parametrize(
    ("text", "usually", "from_foundry"),
    [
        ("d8r1", "throw any 1 again until it is not", "throw any 1 again once"),
        ("d8ro<3", "throw any 3 or less again once", "throw any 2 or less again once"),
        ("d8rr<3", "throw any 2 or less again until", "throw any 2 or less again until"),
        ("6d10>7", "count each 7 or more", "count each 8 or more"),
        ("6d10cs>7", "count each 8 or more", "count each 8 or more"),
        ("d10!>8", "each 8 or more earns another die", "each 9 or more earns another die"),
        ("d10x>8", "each 9 or more earns another die", "each 9 or more earns another die"),
    ],
)
def test_the_reading_shows_which_dialect_was_taken(text, usually, from_foundry):
    assert usually in in_words(parse_notation(text))
    assert from_foundry in in_words(parse_notation(text, foundry=True))


def test_a_roll_as_foundry_writes_it():
    assert write(parse_notation("3d6ro1!+5d10>8+8d6/2 # Zap"), foundry=True) == "3d6r1x+5d10cs>=8+floor(8d6/2)"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("d20+5 advantage", "character 7, 'advantage'"),
        ("2d6 3", "character 5, '3'"),
        ("2d6+", "at its end"),
        ("(2d6+1", "expected )"),
        ("d8[fire", "character 3, '[fire'"),
        ("1+2d7", "character 3, '2d7': there is no d7"),
        ("8d6 d4", "put + between"),
        ("2d6kh3", "keeps 3 of 2"),
        ("4d6kh3kl1", "already have a modifier"),
        ("{4d6+3d8}kh1", "put commas"),
        ("3d6x10", "to multiply"),
        ("d6r<=6", "hardly ever stop"),
        ("d6r1!>=2", "hardly ever stop"),
        ("d6/0", "other than 0"),
        ("d6*1.5", "'.5'"),
        ("d6min5max2", "above its max"),
        ("5", "has no dice"),
        ("0d6", "has no dice"),
        ("51d100", "at most 100"),
        ("d6*99999*99999", "smaller numbers"),
        ("d6" + "+1" * 100, "200 characters"),
    ],
)
def test_what_is_not_understood_is_refused_with_its_place(text, words):
    with pytest.raises(RulesError) as refusal:
        parse_dice_roll(text)
    assert words in str(refusal.value)


def test_a_pool_has_dice_and_nothing_else():
    assert parse_pool("2D6, 1d8 + d8 1w10") == Pool(d6=2, d8=2, d10=1)
    for text in ("", "2d6+", "2d6+1", "2d6kh1", "d20", "4dF", "101d6"):
        with pytest.raises(RulesError):
            parse_pool(text)


@pytest.mark.parametrize(("text", "read"), [("12.0", "12"), ("2d6–1", "2d6-1"), ("−3", "-3")])
def test_a_cell_as_spreadsheets_save_it(text, read):
    assert str(parse_expression(text)) == read


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("d8+3[slashing]+2d6[fire]", {"slashing": "1d8+3[slashing]", "fire": "2d6[fire]"}),
        ("d8[cold]+3+d4", {"cold": "1d8[cold]+3", "": "1d4"}),
        ("d8[cold]+3[fire]", {"cold": "1d8[cold]", "fire": "3[fire]"}),
        ("4d6[fire]/2", {"fire": "4d6[fire]/2"}),
    ],
)
def test_a_label_covers_its_dice_and_their_numbers(text, parts):
    assert {label: str(part) for label, part in parse_notation(text).parts().items()} == parts


def test_a_critical_doubles_the_dice_and_not_the_numbers():
    assert str(parse_notation("d8+3+2d6kh1").doubled()) == "2d8+3+(2d6kh1+2d6kh1)"
    assert str(Expression.of((8, 6), 2) + parse_notation("d6-3")) == "2d6+1d8-1"


MODIFIERS = ["r1", "ro<2", "!", "x>=4", "!!", "xo", "min2", "max3", "kh", "kl2", "d1", "-L", ">=3", "cs<2", ">3f1"]
JUNK = [*"dwkhlrx!<>=+-*/(){}[],#%fF .0169", "cs", "min", "−", "²", "٣", "\n", "\0", "999999999", "İ"]


def random_roll(rng, depth=2):
    kind = rng.randrange(8 if depth else 4)
    if kind == 0:
        return str(rng.randrange(1, 12))
    if kind < 4:
        dice = f"{rng.choice(['', 1, 2, 3, 4])}d{rng.choice([2, 3, 4, 6, 6, 8, 10, 20, 66, '%', 'F'])}"
        return dice + "".join(rng.sample(MODIFIERS, rng.randrange(3))) + rng.choice(["", "", "[fire]"])
    a, b = random_roll(rng, depth - 1), random_roll(rng, depth - 1)
    return rng.choice([f"{a}+{b}", f"{a} - {b}", f"({a})*{b}", f"({a})/{rng.randrange(1, 4)}", f"{{{a},{b}}}kh"])


def garbled(rng, text):
    place = rng.randrange(len(text) + 1)
    return text[:place] + "".join(rng.choices(JUNK, k=rng.randrange(3))) + text[place + rng.randrange(2) :]


def check_roll(rng, text, *, with_odds):
    """Returns whether it is a roll. Any error but a refusal fails."""
    try:
        roll = parse_notation(text, foundry=rng.random() < 0.2)
    except RulesError:
        return False
    assert parse_notation(str(roll)) == roll, text
    assert in_words(roll)
    rolled = roll_with(roll, lambda sides: rng.choice(faces_of(sides)))
    if 0 < len(rolled.dice) <= 100 and "!!" not in str(roll):
        faces = parse_faces(",".join(str(die.value) for die in rolled.dice))
        assert score_faces(roll, faces).total == rolled.total, text
    with suppress(NoOddsError):
        assert not with_odds or rolled.total in distribution(roll).weights, text
    return True


@pytest.mark.parametrize("seed", range(4))
def test_any_roll_reads_back_scores_alike_by_each_route_and_has_odds(seed):
    rng = random.Random(seed)
    assert sum(check_roll(rng, random_roll(rng), with_odds=turn < 25) for turn in range(300)) > 100


@pytest.mark.parametrize("seed", range(4))
def test_garbled_text_is_read_or_refused(seed):
    rng = random.Random(seed)
    texts = [garbled(rng, random_roll(rng)) for _ in range(500)]
    assert 50 < sum(check_roll(rng, text, with_odds=False) for text in texts) < 450
    for text in texts:
        with suppress(RulesError):
            parse_faces(text)
        with suppress(RulesError):
            parse_pool(text, ALL_SHAPES)
