"""Real photos and videos, from the folder that DICETRAY_CORPUS names."""

import json

import pytest

from config.files.labels import read_labels
from device.bench import accuracy
from device.lessons.service import LessonService
from vision.reader import Reader


@pytest.fixture
def photos(corpus):
    entries = map(json.loads, (corpus / "photos.jsonl").read_text().splitlines())
    return [{**photo, "image": str(corpus / photo["image"])} for photo in entries]


@pytest.fixture
def listed(tmp_path):
    def write(photos):
        (tmp_path / "photos.jsonl").write_text("\n".join(map(json.dumps, photos)))
        return tmp_path / "photos.jsonl"

    return write


def figures(labels, reader):
    return {figure.name: figure.value for figure in accuracy.score(read_labels(labels), reader)}


def test_the_reader_on_real_dice(dicetray, corpus):
    got = {record["name"]: record["value"] for record in dicetray("bench", "--corpus", corpus, "--json").records}
    assert got["ordinary right"] >= 99.5
    assert min(got[f"{kind} right"] for kind in ("d6 pips", "d6 numerals", "d8", "d10")) >= 98
    assert got["throws right"] >= 94
    assert got["ordinary sure"] >= 98
    assert got["ordinary silent"] <= 0.3
    assert got["ordinary cocked"] <= 0.5
    assert got["hard silent"] <= 5
    assert got["phantoms"] <= 3


def test_the_reader_on_the_rest_of_the_bag(photos, listed, reader):
    bag = [p for p in photos if any(d["sides"] in (4, 12, 20, 100) and d["value"] is not None for d in p["dice"])]
    if not bag:
        pytest.skip("no d4, d12, d20 or percentile die in this folder has a value")
    got = figures(listed(bag), reader)
    assert got["bag right"] >= 97
    assert got["bag sure"] >= 85
    assert got["bag silent"] <= 1


def test_every_throw_in_the_videos_is_read_once_and_soon(dicetray, corpus):
    for clip in map(json.loads, (corpus / "videos.jsonl").read_text().splitlines()):
        seen = dicetray("watch", corpus / clip["video"], "--die-px", clip["die_px"], "--json").records
        for ours, theirs in zip(seen, clip["throws"], strict=True):
            assert sorted(die["value"] for die in ours["dice"]) == sorted(theirs["values"])
            assert 0 <= ours["frame"] - theirs["rest_from"] <= 0.4 * clip["fps"]


def test_two_real_photos_and_one_press_give_the_verdict(photos, play, dicetray):
    plain = [photo for photo in photos if photo["dice"] and all(d["value"] and "hard" not in d for d in photo["dice"])]
    player = next(photo for photo in plain if len(photo["dice"]) >= 5)
    gm = next(photo for photo in plain if {die["sides"] for die in photo["dice"]} == {8})
    [fact] = play(f'throw "{player["image"]}"\nthrow "{gm["image"]}"\npress ok')
    faces = (",".join(str(die["value"]) for die in photo["dice"]) for photo in (player, gm))
    assert fact.items() >= dicetray("resolve", *faces, "--json").records[0].items()


def test_three_examples_teach_a_logo(photos, listed, tmp_path):
    theirs = [photo for photo in photos if photo["source"] == "fudw"]
    logos = [{**photo, "dice": [die]} for photo in theirs for die in photo["dice"] if die.get("hard") == "logo"][:3]
    others = [photo for photo in theirs if photo["image"] not in [logo["image"] for logo in logos]]
    before = figures(listed(others), reader := Reader())
    LessonService(tmp_path, reader).teach(listed(logos), "theirs")
    after = figures(listed(others), reader)
    assert after["hard right"] >= 95
    assert after["ordinary right"] >= before["ordinary right"]


def test_twenty_photos_halve_the_errors_on_ornate_dice_and_spare_the_rest(photos, listed, tmp_path):
    theirs = [photo for photo in photos if photo["source"] == "banachowicz"]
    ornate = [{**p, "dice": [die for die in p["dice"] if die.get("hard") in ("ornate", "logo")]} for p in theirs[20:]]
    strangers = [photo for photo in photos if photo["source"] not in ("banachowicz", "fudw")]
    reader = Reader()
    before = [figures(listed(some), reader) for some in (ornate, strangers)]
    LessonService(tmp_path, reader).teach(listed(theirs[:20]), "theirs")
    after = [figures(listed(some), reader) for some in (ornate, strangers)]
    assert 100 - after[0]["hard right"] <= (100 - before[0]["hard right"]) / 2
    assert after[1]["ordinary right"] >= before[1]["ordinary right"]
    assert after[1]["ordinary silent"] <= before[1]["ordinary silent"]
    assert after[1]["phantoms"] == before[1]["phantoms"]
