"""A random evening of any game, backed up and restored on an empty tray, is the same there and goes on the same way."""

import random
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace

import httpx
import pytest

from config.files.paths import example_party
from config.house.registry import SHIPPED_FOLDER, game_names
from config.settings import Settings, load_settings
from config.settings.form import settings_form
from device.app import LaunchOptions
from device.flow.events import Button, Press, StartAction, Tap
from device.flow.screens.web_actions import taps_of
from device.mock.rig import Rig
from device.storage.backups.restoring import restore_backup
from device.web.server import serving
from rules.dice import face_values
from rules.registry import GAMES
from rules.steps import Outcome, ThrowPool
from tests.table import seen
from vision.sighting import Throw

PAGES = [
    "view",
    "gm/view",
    "stats",
    "recap",
    "history",
    "evenings",
    "campaigns",
    "settings",
    "party/sheets",
    "dice-colours",
]
OF_THIS_RUN = {"revision", "data_version", "latest", "notice"}


def random_event(state, rng):
    step, luck = state.progress.next, rng.random()
    if not state.overlay and state.action == state.fresh_action():
        offers = [each.id for each in state.game.other_actions(state.notes)]
        if offers and luck < 0.4:
            return StartAction("fight" if "fight" in offers else rng.choice(offers))
        if luck > 0.93 and state.play.undoable:
            return Press(Button.BACK, state.screen.number, held=True)
    if not state.overlay and isinstance(step, ThrowPool) and not state.action.entry(step.key).dice:
        shapes = step.pool.shapes if step.pool else [step.default_shape] * 2
        return Throw(seen(" ".join(f"d{sides}={rng.choice(face_values(sides))}" for sides in shapes)), 960, 540)
    choices = [index for index, tap in enumerate(taps_of(state)) if tap.place == "choice"]
    if choices and not state.overlay and not isinstance(step, Outcome | ThrowPool) and luck < 0.4:
        return Tap(state.screen.revision, rng.choice(choices))
    return Press(Button.OK, state.screen.number)


def play(rig, seed, facts):
    """Until there are so many more facts, and a few events beyond."""
    rng, enough, after = random.Random(seed), rig.loop.state.play.fact_count + facts, 3
    rig.app.effects.rng.seed(seed)
    for _ in range(400):
        rig.loop.post(random_event(rig.loop.state, rng))
        rig.loop.settle()
        if rig.loop.state.play.fact_count >= enough and not rig.loop.state.overlay and (after := after - 1) < 0:
            return
    raise AssertionError(f"play is stuck at {rig.words}")


def random_settings(rig, rng):
    """As the page would save them."""
    chosen = {}
    for key, field in settings_form(rig.app.party_loader.game_kind)["properties"].items():
        numbers = range(max(1, field.get("minimum", 1)), 3) if field["type"] != "boolean" else None
        chosen[key] = rng.choice(
            [each for each in field.get("enum") or numbers or (True, False) if each != field["default"]]
        )
    chosen.pop("rules.roll-under.live_action", None)  # which throws no dice
    chosen["oled.sleep_minutes"] = 99
    rules = {key.split(".")[2]: chosen.pop(key) for key in list(chosen) if key.startswith("rules.")}
    if event := rig.app.campaigns.change_settings(rules, chosen):
        rig.loop.post(event)


def pages(rig):
    with ExitStack() as stack:
        stack.enter_context(serving(rig.app, (said := []).append))
        port, headers = httpx.URL(said[0].split()[-1]).port, {"Authorization": f"Bearer {rig.app.token.text}"}
        address = f"http://127.0.0.1:{port}/api/v1"
        client = stack.enter_context(httpx.Client(base_url=address, headers=headers, verify=False, trust_env=False))
        answers = {page: client.get(page).raise_for_status() for page in PAGES}
    return {
        page: answer.text
        if page == "history"
        else {key: each for key, each in answer.json().items() if key not in OF_THIS_RUN}
        for page, answer in answers.items()
    }


@pytest.mark.parametrize("game", game_names())
def test_a_restored_tray_has_the_same_history_pages_and_verdicts(game, tmp_path, reader, monkeypatch):
    monkeypatch.setattr("device.mock.rig.Reader", lambda: reader)
    home = shutil.copytree(example_party(game).parent, tmp_path / "home")  # the party and its charts are outside
    (home / "settings.toml").write_text('[table]\nparty = "party.toml"\ncampaign = "Zoë: 2"\n[page]\nport = 0', "utf-8")
    system = game if game in GAMES else str(shutil.copy(SHIPPED_FOLDER / f"{game}.toml", home))
    settings = load_settings(home / "settings.toml")
    options = LaunchOptions(settings, tmp_path / "first", game=system, settings_path=home / "settings.toml")
    with closing(Rig(options, 1, (facts := []).append)) as first:
        random_settings(first, random.Random(game))
        play(first, game, 8 if game in GAMES else 3)
        (tmp_path / "backup").write_bytes(first.app.backups.download())
        first.options = replace(options, settings=load_settings(options.settings_path))
        first.restart()
        expected, facts[:] = pages(first), []
        play(first, "later", 3)

    shutil.rmtree(home)
    restore_backup(tmp_path / "second", tmp_path / "backup")
    empty = LaunchOptions(Settings().serving_on(0), tmp_path / "second")
    with closing(Rig(empty, 1, (later_facts := []).append)) as second:
        assert second.loop.state.screen.notice == ""
        assert pages(second) == expected
        play(second, "later", 3)
    assert later_facts == facts != []
