import subprocess
import sys

import pytest


def test_resolve(dicetray):
    assert dicetray("resolve", "3,3,3,5", "2 2 7 8", "--json").records == [
        {"winner": "first", "margin": 1, "first": {"size": 3, "value": 3}, "second": {"size": 2, "value": 2}}
    ]
    assert dicetray("resolve", "0", "10").out.startswith("Tie.")


def test_resolve_follows_the_house_rules(dicetray, tmp_path):
    (config := tmp_path / "house.toml").write_text('[rules]\nd10_zero = "zero"')
    assert dicetray("resolve", "0", "1", "--json").records[0]["winner"] == "second"
    assert dicetray("resolve", "0", "1", "--config", config, "--json").records[0]["winner"] == "first"


def test_pool(dicetray):
    assert dicetray("pool", "--attribute", 5, "--skill", 2, "--pursuit", "--positioning", 1, "--json").records == [
        {"d6": 2, "d8": 4, "d10": 0}
    ]


def test_odds(dicetray):
    assert dicetray("odds", "1d6", "1d8", "--json").records == [{"win": 27 / 48, "tie": 6 / 48, "lose": 15 / 48}]


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("resolve 3,11 2", "'11' in '3,11' is not a face"),
        ("resolve 3", "required: second"),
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
        ("run --mock", "needs a terminal"),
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
        "for command in ('resolve 1 2', 'odds 2d6 2d8', 'pool --attribute 2', 'check', 'history'): main(command.split())\n"
        "sys.exit(any(heavy in sys.modules for heavy in ('cv2', 'numpy', 'onnxruntime')))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0
