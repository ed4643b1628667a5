"""The mock's logo is a star, which the shipped reader cannot read."""

import json

import cv2
import pytest

from device.flow.events import Button
from device.lessons import store
from device.mock.dice import parse_die
from device.mock.tray_scene import TrayScene
from device.storage.data_folder import DataFolder
from vision.reader import Reader

LOGO = "throw d6=6:logo d10=4\n"
CORRECTED = LOGO + "expect is this right\nchoose d6: 6\nthrow d8=1\npress ok\nclear\n"


@pytest.fixture
def labels(tmp_path):
    """Photographs one die at a time, and labels them all with one value or name."""

    def write(die, value, count=3, name="labels.jsonl"):
        lines = []
        for seed in range(count):
            *_, picture = TrayScene(seed + 10 * (value if isinstance(value, int) else 0)).throw([parse_die(die)])
            cv2.imwrite(str(tmp_path / f"{name} {seed}.png"), picture)
            [seen] = Reader().read(picture)
            label = {"sides": parse_die(die).sides, "x": seen.x, "y": seen.y, "size": seen.size}
            label["symbol" if isinstance(value, str) else "value"] = value
            lines.append(json.dumps({"image": f"{name} {seed}.png", "dice": [label]}))
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    return write


@pytest.fixture
def reads(dicetray, tmp_path):
    """What `read` makes of four new throws of a die, with the lessons in the data folder."""

    def read(die):
        *_, picture = TrayScene(99).throw([parse_die(die)] * 4)
        cv2.imwrite(str(tmp_path / "new.png"), picture)
        [record] = dicetray("read", tmp_path / "new.png", "--data", tmp_path, "--json").records
        return {(die.get("symbol", die["value"]), die["sure"]) for die in record["dice"]}

    return read


def test_a_logo_is_taught_switched_off_and_forgotten(dicetray, labels, reads, tmp_path):
    def lessons(*options):
        return dicetray("lessons", "--data", tmp_path, "--json", *options).records

    assert not any(sure for _, sure in reads("d6=6:logo"))
    dicetray("teach", labels("d6=6:logo", 6), "--data", tmp_path, "--set", "Stars")
    assert (reads("d6=6:logo"), reads("d6=1")) == ({(6, True)}, {(1, True)})
    assert lessons("--off", "stars") == [{"name": "Stars", "in_use": False, "lessons": 3}]
    assert (6, True) not in reads("d6=6:logo")
    assert lessons("--on", "Stars")[0]["in_use"]
    assert lessons("--forget", "Stars") == []


def test_one_wrong_lesson_spoils_nothing_and_is_pointed_out(dicetray, labels, reads, tmp_path):
    dicetray("teach", labels("d8=3", 7, count=1), "--data", tmp_path)
    assert {value for value, _ in reads("d8=3")} == {3}
    dicetray("teach", labels("d6=6:logo", 6), "--data", tmp_path)
    complaint = dicetray("teach", labels("d6=6:logo", 2, count=1, name="slip"), "--data", tmp_path).err
    assert "lesson 5 (d6=2, slip 0.png) looks like lesson" in complaint
    assert reads("d6=6:logo") == {(6, True)}
    assert dicetray("lessons", "--data", tmp_path, "--check").err == complaint
    assert dicetray("lessons", "--data", tmp_path, "--drop", 5, "--check").err == ""


def test_two_lessons_overrule_a_reader_that_is_sure(dicetray, labels, reads, tmp_path):
    dicetray("teach", labels("d8=3", 7, count=2), "--data", tmp_path)
    assert {value for value, _ in reads("d8=3")} == {7}


def test_a_die_is_taught_by_naming_its_symbols(dicetray, labels, reads, tmp_path):
    assert not any(sure for _, sure in reads("d6=skull"))
    for die, name in (("d6=skull", "Skull"), ("d6=shield", "black shield"), ("d8=eye", "eye")):
        dicetray("teach", labels(die, name), "--data", tmp_path)
    assert reads("d6=skull") == {("skull", True)}
    assert reads("d6=shield") == {("black-shield", True)}
    assert reads("d8=eye") == {("eye", True)}
    assert not any(sure for _, sure in reads("d6=untaught"))
    assert reads("d6=5") == {(5, True)}


def test_learnt_is_said_only_of_what_is_now_read_differently(dicetray, labels, tmp_path):
    def teach(path):
        return dicetray("teach", path, "--data", tmp_path, "--set", "ours").out

    logos = labels("d6=6:logo", 6, count=2, name="logos")
    assert "Learnt from 2 dice" in teach(logos)
    assert "Nothing is read differently. It already read 2 dice right" in teach(logos)
    assert "Nothing is read differently. It is still unsure of 1 die" in teach(labels("d8=3", 7, count=1))
    dicetray("lessons", "--data", tmp_path, "--off", "ours")
    assert "Nothing is read differently" in teach(labels("d6=skull", "skull", count=1))


def test_a_confirmed_correction_teaches_and_outlasts_a_restart(play):
    facts = play(CORRECTED + "restart\n" + LOGO + "throw d8=1\npress ok")
    assert {"sides": 6, "value": 6, "source": "camera", "colour": "white"} in facts[1]["pools"][0]["dice"]


def test_undoing_a_correction_unteaches_it(play, dicetray, tmp_path):
    play(CORRECTED + "hold back\npress ok\n" + LOGO + "expect is this right", "--data", tmp_path)
    assert dicetray("lessons", "--data", tmp_path, "--json").records[0]["lessons"] == 0


def test_teaching_from_the_oled(play):
    play(
        "hold ok\nchoose The tray\nchoose Teach\nchoose d6s\n"
        + "throw d6=6:logo d6=6:logo\npress ok\nexpect learnt from 2\npress ok\nexpect reads these already\n"
        + "press back\n" * 4
        + "expect 0 v 0\nclear\nthrow d6=6:logo d6=6:logo\nexpect 2x6"
    )


def test_lessons_are_capped(dicetray, refused, labels, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MAX_OF_A_FACE", 2)
    monkeypatch.setattr(store, "MAX_LESSONS", 3)
    assert dicetray("teach", labels("d6=6:logo", 6), "--data", tmp_path, "--json").records[0]["lessons"] == 2
    assert "forget a set" in refused("teach", labels("d6=1", 1), "--data", tmp_path)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("{", "Invalid JSON"),
        ('{"image": "a.png", "dice": [{"sides": 6, "symbol": "7", "x": 9, "y": 9, "size": 50}]}', "cannot name a face"),
        ('{"image": "a.png", "dice": [{"sides": 6, "x": 9, "y": 9, "size": 50}]}', "a value or a symbol"),
        ('{"image": "nowhere.png", "dice": []}', "no such file"),
        ('{"image": "labels.jsonl", "dice": []}', "not a picture"),
        (
            '{"image": "labels.jsonl 0.png", "dice": [{"sides": 6, "value": 7, "x": 9, "y": 9, "size": 50}]}',
            "a d6 has no 7",
        ),
        (
            '{"image": "labels.jsonl 0.png", "dice": [{"sides": 6, "value": 1, "x": 9999, "y": 9, "size": 50}]}',
            "outside",
        ),
    ],
)
def test_a_bad_labels_file_leaves_earlier_lessons_as_they_were(dicetray, refused, labels, tmp_path, line, complaint):
    dicetray("teach", labels("d6=6:logo", 6, count=1), "--data", tmp_path)
    before, path = DataFolder(tmp_path).lessons.read_bytes(), labels("d6=1", 1, count=1)
    path.write_text(f"{path.read_text()}\n{line}")
    assert "labels.jsonl, line 2" in (message := refused("teach", path, "--data", tmp_path))
    assert complaint in message
    assert DataFolder(tmp_path).lessons.read_bytes() == before


def test_damaged_lessons_do_not_stop_play(rig):
    DataFolder(rig.options.data).lessons.write_bytes(b"rubbish" * 99)
    rig.wait(2)
    assert "see the log" in rig.words
    rig.press(Button.UP)
    rig.wait(2)
    assert "see the log" not in rig.words
