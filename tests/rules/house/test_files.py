"""A game's file as a GM types it, with the usual mistakes."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config.errors import ConfigError
from config.house.registry import load_game
from rules.dice import RulesError
from rules.house.odds.outcomes import odds
from rules.house.rolls.parsing import parse_roll
from tests.rules.house.manual import FILES, game_from

MOVES = """\
dice = "2d6"
score = "total + modifier"

[outcomes]
miss = "up to 6"
partial = "7 to 9"
success = "10 or more"
"""
LAST = 'success = "10 or more"'


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("7 to 9", "8 to 9", 6, "outcomes.partial: a score of 7 has no outcome; widen a range"),
        ("7 to 9", "6 to 9", 6, "a score of 6 is both 'miss' and 'partial'; narrow one"),
        ("10 or more", "10 to 12", 7, "a score of 13 or more has no outcome"),
        ("up to 6", "below target", 6, "with a target of 10, a score of 7 to 9 is both"),
        ("7 to 9", "9 to 7", 6, "runs backwards; write 7 to 9"),
        ("10 or more", ">= 10", 7, 'use words, as in "10 or more"'),
        ("10 or more", "count of 6s is 2", 7, "under [special]"),
        ("10 or more", "even", 7, "under [special]"),
        ("total", "totl", 2, "score: cannot read 'totl' in 'totl + modifier'; did you mean 'total'?"),
        ("total", "__import__('os')", 2, "cannot read '__import__'"),
        ("total", "total / 0", 2, "from 1 to 9999 to divide by"),
        ("total", "total in red", 2, "[extra.NAME]"),
        ("total", "count of 7s", 2, "a d6 has no 7; use 1 to 6"),
        ("total", "count of target or more", 2, "add a line such as target = 6"),
        ("total", "1 + " * 60 + "1", 2, "1 to 200 characters"),
        ("score", "scor", 2, "unknown key; did you mean 'score'?"),
        ("2d6", "2d7", 1, "dice: '2d7' has a d7; the dice here are d4, d6"),
        ("2d6", "101d6", 1, "a pool has 1 to 100"),
        ('"2d6"', "2d6", 1, '"quotes"'),
        ('"2d6"', '"2d6"\nversion = 2', 2, "upgrade"),
        ('"2d6"', '"2d6"\nexplode = "2 or more"', 2, "at most half"),
        ('"2d6"', '"2d6"\nexplode = "6"\nagain = "5"', 3, "cannot be used with explode"),
        ('"2d6"', '"2d6"\nadd = "6"\nsubtract = "6"', 3, "a 6 is already named by add"),
        ('"total + modifier"', '"count of 5 or more"\nexplode = "6"', 3, "write again = in place of explode ="),
        ('"total + modifier"', '"total + count of 6s"\nexplode = "6"', 3, 'count "6 or more" instead'),
        ('"2d6"', '"2d6"\nfailures = "mis"', 2, "did you mean 'miss'?"),
        ('"2d6"', '"2d6"\nname = "sets"', 2, "one of the tray's own games"),
        (LAST, f"{LAST}\ntarget = 7", 8, "move it above the first [heading]"),
        (LAST, f'{LAST}\n[special]\nwow = "sucess and doubles"', 9, "did you mean 'success'?"),
        (LAST, f'{LAST}\n[extra.luck]\ncolour = "teal"', 9, "the camera has no name 'teal'"),
        (LAST, f'{LAST}\n[variants.easy]\ndice = "3d5"', 9, "variants.easy.dice: '3d5' has a d5"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_remedy(tmp_path, old, new, line, words):
    (path := tmp_path / "ours.toml").write_text(MOVES.replace(old, new))
    with pytest.raises(ConfigError) as refusal:
        load_game(str(path))
    assert str(refusal.value).startswith(f"{path}, line {line}: ")
    assert words in str(refusal.value)


def test_an_empty_file_is_told_where_to_start(tmp_path, refused):
    (path := tmp_path / "ours.toml").touch()
    assert 'add a line such as dice = "2d6"' in refused("resolve", "--system", path, "3")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad(tmp_path, dicetray, encoding):
    text = (
        MOVES.replace("miss", '"\u00c9chec"')
        .replace("dice", "Dice")
        .replace("2d6", "2D6")
        .replace("7 to 9", "7\u20139")
    )
    (path := tmp_path / "Our Game.TOML").write_text(text, encoding, newline="\r\n")
    assert dicetray("resolve", "--system", path, "1,2").out == "\u00c9chec: 3.\n"
    assert load_game(str(path)).name == "our-game"


def test_the_action_game_takes_ten_lines():
    lines = [line for line in FILES["heist"].splitlines() if line and not line.startswith("#")]
    assert len(lines) <= 10


WORDS = (
    "total, highest, lowest, count of, pairs of, dice, width, sets, different, half of, units of, greater of, in,"
    " main, dark, target, modifier, score, top, even, doubles, not, is, and, or, or more, to, up to, above,"
    " rounded up, low, +, -, x, /, (, ), 0, 1, 2, 4, 9999"
)
PHRASES = st.lists(st.sampled_from([*WORDS.split(", "), ","]), min_size=1, max_size=5).map(" ".join)
PLACES = ["score", "limit", "explode", "subtract", "outcomes.high", "special.odd", "counts.n", "against.compare"]


@settings(max_examples=150)
@given(st.sampled_from(PLACES), PHRASES)
def test_any_words_are_either_refused_or_can_be_played(key, phrase):
    rules = {"dice": "any d4", "target": "2", "remarks.hit": "score is target", "outcomes.low": "otherwise"}
    text = "\n".join(f'{name} = "{value}"' for name, value in {**rules, key: phrase}.items()) + "\n[extra.dark]"
    with contextlib.suppress(RulesError):
        definition = game_from(text).definition
        roll = parse_roll(definition, "2d4 dark 1")
        chances = odds(definition, roll.variant, definition.default_numbers, roll.dice).outcomes
        assert sum(chances.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("starts full", "starts ful", 16, 'describe a track with "starts at 0"'),
        ("Dread = ", "Natural = ", 17, "cannot be a name here"),
        ("up to 5, lasting", "shared", 17, 'add one such as "up to 12"'),
        ("their Guard", "their Gaurd", 24, "did you mean 'their guard'?"),
        ("set target", "set Grit", 24, "'grit' cannot be changed here"),
        ("deal double", "deal triple", 25, "a rule here is like"),
        ("if critical", "if critcal", 25, "did you mean 'critical'?"),
        ("1 to Dread", "1 to Dred", 30, "did you mean 'dread'?"),
        ("become Rattled", "become Ratled", 30, "did you mean 'rattled'?"),
        ('"become Rattled if shaky"', '\n  "roll nerve if shaky"', 30, "the chain nerve > nerve never ends"),
        ('"become Rattled if shaky"', '\n  "become Rattled if failed"', 31, "add a line such as failures"),
        ("roll nerve", "roll nerves", 35, "did you mean 'nerve'?"),
        ("roll Speed", "fastest first", 33, 'write "roll Initiative", "GM", or a number'),
        ("Grit is 0", "highest is 0", 34, "none have been thrown here"),
        ("[rolls.attack]", "[rolls.strike]", 32, "needs an attack; add [rolls.attack]"),
        ('"turn ends" = "end Rattled"', 'always = "add 1 to Grit"', 37, '"set X to 1"'),
        ('"turn ends"', '"turn end"', 37, "did you mean 'turn ends'?"),
        ('critical = "count', 'after = ["end Rattled"]\ncritical = "count', 13, "move it above the first [heading]"),
    ],
)
def test_a_mistake_in_a_fight_names_its_line(tmp_path, old, new, line, words):
    (path := tmp_path / "ours.toml").write_text(FILES["duel"].replace(old, new))
    with pytest.raises(ConfigError) as refusal:
        load_game(str(path))
    assert str(refusal.value).startswith(f"{path}, line {line}: ")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('attacks = { Axe = "d20+5 damage d7" }', "attacks.Axe"),
        ('attacks = { Axe = "2d6 damage d8" }', "it takes 1d20"),
        ('attacks = { Axe = "d20+5 then Pron" }', "did you mean 'Prone'?"),
        ('attacks = { Fire = "Dexterity save high damage d8" }', "needs a target"),
        ('attacks = { Ward = "heal d8[Tmp HP]" }', "did you mean 'temp hp'?"),
        ('multiattack = ["Bite"]', "there is no attack 'Bite'"),
        ("numbers = { HP = 12 }", "is one of the game's tracks; move it there"),
        ("tracks = { HPs = 12 }", "did you mean 'HP'?"),
        ("numbers = { Initiative = 2 }", "move it under rolls"),
    ],
)
def test_a_mistake_on_a_sheet_names_its_line(tmp_path, refused, line, words):
    (path := tmp_path / "party.toml").write_text(f'game = "d20"\n[[character]]\nid = "a"\nname = "A"\n{line}\n')
    message = refused("check", path)
    assert "line 5" in message
    assert words in message
