"""Each shipped game's rules, as `resolve` and `odds` give them."""

import shlex
import subprocess
import sys

import pytest

from config.house.registry import SHIPPED, SHIPPED_FOLDER

THROWS = [
    ("any 3,17,6", 26, "rolled"),
    ("any d100=40,d10=5,d6=2", 47, "rolled"),
    ("any d100=0,d10=0", 100, "rolled"),
    ("any --modifier -2 4,4", 6, "rolled"),
    ("action 1,3,2", 3, "failure"),
    ("action 4", 4, "partial"),
    ("action 5,5", 5, "partial"),
    ("action 6,5,5", 6, "success"),
    ("action 6,1,6", 6, "critical"),
    ("action --variant 'rating 0' 6,3", 3, "failure"),
    ("action --variant 'rating 0' 6,6", 6, "success"),
    ("moves 3,3", 6, "miss"),
    ("moves --modifier 1 3,3", 7, "partial"),
    ("moves --modifier -1 5,5", 9, "partial"),
    ("moves 4,6", 10, "success"),
    ("d20 --target 15 --modifier 5 10", 15, "success"),
    ("d20 --target 15 --modifier 5 9", 14, "failure"),
    ("d20 --target 25 20", 20, "failure"),
    ("d20 --target 15 3,17", 17, "success"),
    ("d20 --target 15 --variant disadvantage 3,17", 3, "failure"),
    ("d20 --target 15 d20=14,d8=7", 14, "failure"),
    ("d20 --modifier 3 d8=7,d6=2", 12, "rolled"),
    ("d20 12", 12, "rolled"),
    ("percentile --target 45 1", 1, "critical"),
    ("percentile --target 45 9", 9, "extreme"),
    ("percentile --target 45 10", 10, "hard"),
    ("percentile --target 45 22", 22, "hard"),
    ("percentile --target 45 23", 23, "success"),
    ("percentile --target 45 45", 45, "success"),
    ("percentile --target 45 95", 95, "failure"),
    ("percentile --target 45 96", 96, "fumble"),
    ("percentile --target 50 96", 96, "failure"),
    ("percentile --target 100 100", 100, "fumble"),
    ("percentile --target 45 d100=0,d10=0", 100, "fumble"),
    ("percentile --target 45 d100=10,d10=0", 10, "hard"),
    ("hunger --target 4 10,7,3 10,2", 5, "messy critical"),
    ("hunger --target 4 10,7,3,10:red,2:red", 5, "messy critical"),
    ("hunger --target 4 0,0,3 2", 4, "critical"),
    ("hunger --target 6 10,10,10", 5, "failure"),
    ("hunger --target 8 10,10,10,10", 8, "critical"),
    ("hunger --target 2 10,7 1", 2, "success"),
    ("hunger --target 3 10,7 1", 2, "bestial failure"),
    ("hunger --target 3 1,7 5", 1, "failure"),
    ("push 1,5,2", 0, "failure"),
    ("push 6,6,1", 2, "success"),
    ("hits 1,1,1,5", 1, "success with glitch"),
    ("hits 1,1,2,5", 1, "success"),
    ("hits --target 2 1,1,1,5", 1, "failure with glitch"),
    ("hits 1,1,4", 0, "critical glitch"),
    ("hits 1,4", 0, "failure"),
    ("hits 5,6,6 5,2", 2, "success"),
    ("hits 5,2 6,3", 0, "failure"),
    ("matches 2,2,2,9,9", "3x2", "success"),
    ("matches 2,2,0,0", "2x10", "success"),
    ("matches --target 5 2,2,2,9,9", "2x9", "success"),
    ("matches --target 5 4,4,9", "2x4", "failure"),
    ("matches 1,4,9", "no set", "failure"),
    ("matches 8,8 3,3,3", "2x8", "success"),
    ("matches 3,3 3,3,3", "2x3", "failure"),
    ("wild d8=8+3,d6=4", 11, "raise"),
    ("wild 8,3,4", 11, "raise"),
    ("wild d8=2,d6=6+6+1", 13, "raise"),
    ("wild d4=3,d6=2", 3, "failure"),
    ("wild --modifier 1 d4=3,d6=2", 4, "success"),
    ("wild --target 6 d12=9,d6=2", 9, "success"),
    ("wild --modifier 5 1,1", 6, "critical failure"),
]


@pytest.fixture
def resolve(dicetray):
    def run(command):
        result = dicetray("resolve", "--json", "--system", *shlex.split(command))
        assert result.status == 0, result.err
        return result.records[0]

    return run


@pytest.mark.parametrize(("command", "score", "outcome"), THROWS)
def test_a_throw_is_scored_and_named(resolve, command, score, outcome):
    record = resolve(command)
    assert (record["score"], record["outcome"]) == (score, outcome)


def test_a_natural_20_or_1_is_pointed_out(resolve):
    throws = ("20", "1", "19", "1,20", "--variant disadvantage 2,20")
    remarks = [resolve(f"d20 --modifier 1 --target 10 {faces}")["remarks"] for faces in throws]
    assert remarks == [["natural 20"], ["natural 1"], [], ["natural 20"], []]


def test_ones_are_counted_by_colour_only_after_a_push(resolve):
    faces = "1:red,1:red,1:white,6:white"
    assert resolve(f"push {faces}")["counts"] == {}
    assert resolve(f"push --pushed {faces}")["counts"] == {"1s": {"red": 2, "white": 1}}


@pytest.mark.parametrize(
    ("command", "outcome", "chance"),
    [
        ("action 3d6", "critical", 16 / 216),
        ("moves 2d6 --modifier 1", "partial", 16 / 36),
        ("d20 2d20 --modifier 5 --target 15", "success", 319 / 400),
        ("d20 2d20kh1+5 --target 15", "success", 319 / 400),
        ("d20 2d20kl1+5 --target 15", "success", 121 / 400),
        ("percentile d100 --target 45", "fumble", 0.05),
        ("percentile 1d100+1d10 --target 45", "extreme", 0.08),
        ("hunger 1d10 1d10 --target 4", "messy critical", 0.01),
        ("push 2d6", "success", 11 / 36),
        ("hits 1d6 1d6", "success", 2 / 9),
        ("matches 2d10", "success", 0.1),
        ("wild d6", "critical failure", 1 / 36),
        ("wild d8+d6", "critical failure", 1 / 48),
    ],
)
def test_odds(dicetray, command, outcome, chance):
    [record] = dicetray("odds", "--json", "--system", *command.split()).records
    assert record["outcomes"][outcome] == pytest.approx(chance, abs=1e-9)
    assert sum(record["outcomes"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("resolve --system moves 3,3,3,3", "give the faces of 2d6"),
        ("resolve --system action 3,7", "any number of d6"),
        ("resolve --system action 3,?", "'?' is not a face"),
        ("resolve --system action --target 3 3", "action has no target"),
        ("resolve --system percentile --target 45 101", "1d100"),
        ("resolve --system wild d8=8,d6=4", "as in 8+3"),
        ("resolve --system d20 --variant advantge 3,4", "did you mean 'advantage'"),
        ("resolve --system moves --pushed 3,4", "no push"),
        ("resolve --modifier 1 3,3 4,4", "--system GAME"),
        ("resolve --system lost.toml 3", "lost.toml"),
        ("odds --system action 3d8", "any number of d6"),
        ("odds --system action 101d6", "at most 100"),
        ("odds --system skirmish 3d6", "needs character sheets"),
    ],
)
def test_bad_input_gets_one_line(refused, command, words):
    assert words in refused(*command.split())


def test_systems_lists_every_shipped_file(dicetray):
    listed = {record["name"]: record["about"] for record in dicetray("systems", "--json").records}
    assert {path.stem for path in SHIPPED_FOLDER.glob("*.toml")} == set(SHIPPED) < set(listed)
    assert "Blades in the Dark" in listed["action"]


def test_the_commands_load_no_slow_library():
    program = (
        "import sys; from device.cli.main import main;"
        "main(['odds', '--system', 'wild', 'd8']); main(['resolve', '--system', 'moves', '3,4']);"
        "sys.exit(', '.join({'numpy', 'cv2', 'pydantic', 'tomlkit', 'PIL'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
