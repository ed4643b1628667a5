import subprocess
import sys

import pytest


def test_resolve(dicetray):
    assert dicetray("resolve", "3,3,3,5", "2 2 7 8", "--json").records == [
        {"winner": "first", "margin": 1, "first": {"size": 3, "value": 3}, "second": {"size": 2, "value": 2}}
    ]
    assert dicetray("resolve", "0", "10").out.startswith("Tie.")


def test_resolve_follows_the_house_rules(dicetray, tmp_path):
    (config := tmp_path / "house.toml").write_text('[rules.sets]\nd10_zero = "zero"')
    assert dicetray("resolve", "0", "1", "--json").records[0]["winner"] == "second"
    assert dicetray("resolve", "0", "1", "--config", config, "--json").records[0]["winner"] == "first"


def test_pool(dicetray):
    assert dicetray("pool", "--attribute", 5, "--skill", 2, "--pursuit", "--positioning", 1, "--json").records == [
        {"d6": 2, "d8": 4, "d10": 0}
    ]


def test_attack(dicetray):
    command = "attack 2,2,2,9 --defence dodge --against 4,4,6 --rating 3 --strength 4 --trauma 6 --json"
    assert dicetray(*command.split()).records == [
        {
            "attack": {"size": 3, "value": 2},
            "defence": {"size": 2, "value": 4},
            "hit": 6,
            "clean": True,
            "counter": 0,
            "damage": 18,
            "wound": "maiming",
            "trauma": 14,
            "dead": False,
        }
    ]


def test_a_roll_under_test(dicetray):
    [record] = dicetray("resolve", "--system", "roll-under", "--target", 13, "4,4,4", "--json").records
    assert record == {"success": True, "by": 1, "critical": False, "fumble": False}


def test_systems(dicetray):
    names = [record["name"] for record in dicetray("systems", "--json").records]
    assert names[:5] == ["sets", "roll-under", "skirmish", "event-chart", "declaration"]
    assert names[5:15] == ["any", "action", "moves", "d20", "percentile", "hunger", "push", "hits", "matches", "wild"]
    assert set(names[15:]) == {"degrees", "fudge", "duality", "vow", "prime", "volley"}


def test_odds(dicetray):
    assert dicetray("odds", "1d6", "1d8", "--json").records == [{"win": 27 / 48, "tie": 6 / 48, "lose": 15 / 48}]


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("resolve 3,11 2", "'11' in '3,11' is not a face"),
        ("resolve 3", "takes two throws"),
        ("odds 2d7 1d8", "d6, d8 and d10"),
        ("odds 101d6 1d8", "1 to 100"),
        ("pool --attribute 0", "1 or more"),
        ("pool --attribute 101", "1 to 100"),
        ("pool --attribute 3 --positioning 4", "0 to 3"),
        ("pool --attribute many", "--attribute"),
        ("read a.jpg --die-px 0", "--die-px"),
        ("read a.jpg --die-px nan", "--die-px"),
        ("watch nowhere.mp4", "no such file"),
        ("run --script a.txt", "add --mock"),
        ("resolve --system roll-under 4,4,4", "--target"),
        ("resolve --system roll-under --target 9 4,8", "d6s"),
        ("resolve --system chess 1 2", "roll-under"),
        ("attack 2,2 --defence dodge --rating 1 --strength 1", "add --against"),
        ("attack 2,2 --against 1 --rating 1 --strength 1", "leave out --against"),
        ("attack 2,2 --rating -1 --strength 1", "--rating"),
        ("history --campaign nobodys", "no campaign"),
        ("flash", "no Pico"),
        ("run --mock --camera nowhere.mp4", "no such file"),
        ("history --data nowhere", "no such folder"),
        ("reslove", "resolve"),
    ],
)
def test_bad_input_gets_one_line(refused, command, complaint):
    assert complaint in refused(*command.split())


def test_commands_that_need_no_camera_do_not_load_one():
    code = (
        "import sys; from device.cli.main import main\n"
        "for command in 'resolve 1 2,odds 2d6 2d8,pool --attribute 2,check,history,stats,systems,lessons'.split(','):\n"
        "    assert main(command.split()) == 0, command\n"
        "sys.exit(any(heavy in sys.modules for heavy in ('cv2', 'numpy', 'onnxruntime')))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
