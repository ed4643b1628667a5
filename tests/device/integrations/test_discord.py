import logging
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.settings import Settings
from device.app import LaunchOptions
from device.camera.calibration import Calibration
from device.errors import TrayError
from device.flow.events import Button, DiceEntered, SecretRoll
from device.history.public_fact import PublicDie, PublicFact, PublicPool
from device.integrations.discord import poster, service, webhook
from device.integrations.discord.messages import MAX_LENGTH, post_text
from device.integrations.discord.outbox import Outbox
from device.integrations.discord.pictures import floor_jpeg
from device.mock.rig import Rig
from device.mock.script import load_script
from device.storage.backups.making import back_up
from device.storage.backups.restoring import restore_backup
from rules.dice import Die
from tests.device.integrations.discord_stand_in import SECRET, DiscordStandIn, hang, not_http, reply, saved_then
from tests.waiting import eventually

CHECK_SCRIPT = "throw d6=3 d6=3 d10=8\nclear\nthrow d8=2 d8=7\npress ok\n"


class Tray(Rig):
    def __init__(self, data):
        super().__init__(LaunchOptions(Settings(), data), 1)

    def set(self, **discord):
        self.app.settings_store.change({f"discord.{key}": value for key, value in discord.items()})

    def send(self, event):
        self.loop.post(event)
        self.loop.settle()

    def check(self, dice="3 3 8 v 2 7", count=1):
        for _ in range(count):
            self.send(DiceEntered(self.loop.state.screen.revision, dice))
            self.press(Button.OK)

    def play(self, text):
        (path := self.options.data.parent / "steps.txt").write_text(text)
        for line in load_script(path):
            line.play(self)

    def posted(self):
        self.loop.settle()
        eventually(lambda: not self.app.discord.status.waiting)
        self.loop.settle()


@pytest.fixture
def discord(monkeypatch):
    monkeypatch.setattr(poster, "RETRY_SECONDS", (0.02,))
    with closing(DiscordStandIn()) as discord:
        yield discord


@pytest.fixture
def tray(tmp_path, discord, reader, monkeypatch):
    monkeypatch.setattr("device.mock.rig.Reader", lambda: reader)  # loading the models is most of a test's cost
    with closing(Tray(tmp_path / "data")) as tray:
        tray.set(webhook=discord.address + "?thread_id=77")
        yield tray


def numbers(discord):
    return [int(re.search(r"main, roll (\d+)", text)[1]) for text in discord.channel]


def test_a_confirmed_roll_is_posted_with_its_dice_by_set(tray, discord):
    tray.check("d6=3 d10=8 d10=3 v 2 7")
    tray.posted()
    [request] = discord.requests
    assert request.json["content"].splitlines() == [
        f"**{tray.loop.state.play.latest.summary}**",
        "**Player**: [3 3] 8 · 1d6+2d10, entered",
        "**GM**: 2 7 · 2d8, entered",
        "-# main, roll 1",
    ]
    assert request.path == f"/api/webhooks/1/{SECRET}?thread_id=77&wait=true"
    assert re.fullmatch(r"DiscordBot \(https://.+, .+\)", request.headers["User-Agent"])


def test_undo_strikes_the_post_out_and_a_reopened_action_edits_it(tray, discord):
    tray.check()
    first = tray.loop.state.play.latest.summary
    tray.play("hold back\npress ok")
    tray.posted()
    assert [line[:2] for line in discord.channel[0].splitlines()] == ["~~", "~~", "~~", "-#"]
    tray.play("hold ok\nchoose Reopen\npress down\npress ok\npress ok")  # keeping the 8 in place of the pair
    tray.posted()
    [text] = discord.channel
    assert text.startswith(f"**{tray.loop.state.play.latest.summary}**")
    assert text.endswith(f"roll 3 · replaces roll 1, which was: {first}")
    tray.restart()
    tray.play("hold back\npress ok")
    tray.posted()
    assert discord.channel[0].endswith("roll 3 · undone by the GM")
    assert [request.method for request in discord.requests] == ["POST", "PATCH", "PATCH", "PATCH"]
    assert all(request.json["attachments"] == [] for request in discord.requests[1:])
    assert all("thread_id=77" in request.path for request in discord.requests)
    assert all(request.json["allowed_mentions"] == {"parse": []} for request in discord.requests)


def test_neither_the_past_nor_secrets_are_posted(tray, discord):
    tray.set(webhook="")
    tray.check(count=2)
    tray.set(webhook=discord.address + "?thread_id=77")
    tray.play("hold back\npress ok")
    tray.send(SecretRoll((Die(8, 3),)))
    tray.check()
    tray.posted()
    assert (numbers(discord), len(discord.requests)) == ([5], 1)


def test_a_backup_restored_on_a_new_tray_is_the_past(tray, discord, tmp_path):
    with closing(Tray(tmp_path / "old")) as old:
        old.check(count=7)
    back_up(tmp_path / "old", tmp_path / "backup")
    tray.app.close()
    restore_backup(tray.options.data, tmp_path / "backup")
    tray.restart()
    tray.check()
    tray.posted()
    assert numbers(discord) == [8]


def test_posts_wait_in_order_through_an_outage_and_a_restart(tray, discord):
    discord.lasting_fault = reply(503, b"<html>")
    tray.check(count=8)
    eventually(lambda: "503" in tray.app.discord.status.trouble)
    tray.restart()
    tray.check()
    discord.lasting_fault = None
    tray.posted()
    assert (numbers(discord), tray.app.discord.status.trouble) == (list(range(1, 10)), "")


def test_posts_that_wait_are_still_sent_after_a_change_of_campaign(tray, discord):
    discord.lasting_fault = reply(503)
    tray.check()
    tray.send(tray.app.campaigns.open(tray.app.campaigns.create("@second", "sets", with_example=False)))
    tray.check()
    discord.lasting_fault = None
    tray.posted()
    assert [re.search(r"-# (.*?), roll 1", text)[1] for text in discord.channel] == ["main", r"\@second"]


def test_play_goes_on_while_discord_hangs_and_the_retry_says_that_it_may_be_a_repeat(tray, discord, monkeypatch):
    discord.faults = [saved_then(hang)]
    tray.check(count=2)
    eventually(lambda: discord.channel)
    assert ("Confirmed" in tray.words, numbers(discord)) == (True, [1])
    discord.released.set()
    tray.posted()
    assert numbers(discord) == [1, 1, 2]
    assert ["sent again" in text for text in discord.channel] == [False, True, False]

    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.3)
    discord.released.clear()
    discord.faults = [hang]
    tray.check()
    tray.posted()
    assert numbers(discord)[-1] == 3


@pytest.mark.parametrize(
    "limit",
    [
        reply(429, {"retry_after": 0.3}),
        reply(429, b"<html>", Retry_After="0.3"),
        reply(429, {"retry_after": "soon"}, Retry_After="0.3"),
        saved_then(reply(200, {"id": "5"}, X_RateLimit_Remaining="0", X_RateLimit_Reset_After="0.3")),
    ],
)
def test_rate_limits_are_obeyed(tray, discord, limit):
    discord.faults = [limit]
    tray.check(count=2)
    tray.posted()
    assert discord.requests[1].time - discord.requests[0].time >= 0.3
    assert (numbers(discord), "sent again" in "".join(discord.channel)) == ([1, 2], False)


def test_only_an_answer_with_the_messages_id_counts_as_sent(tray, discord):
    junk = b"<html>", b"[1]", {"id": "../../x"}, b"[" * 300_000
    discord.faults = [not_http, reply(204), *(reply(200, body) for body in junk)]
    tray.check(count=2)
    tray.posted()
    assert numbers(discord) == [1, 2]
    discord.faults = [reply(200, b"<html>Welcome to the hotel</html>")]
    with pytest.raises(TrayError, match="other than Discord"):
        tray.app.discord.send_test()


def test_a_forum_channel_asks_for_a_thread_and_counts_what_was_not_posted(tray, discord):
    discord.faults = [reply(400, {"code": 220001})]
    tray.check()
    tray.posted()
    tray.check(count=2)
    tray.posted()
    status = tray.app.discord.status
    assert (status.state, "needs a thread" in status.trouble, status.dropped) == ("refused", True, 3)


def test_posts_that_a_change_of_webhook_drops_are_announced(tray, discord):
    discord.lasting_fault = reply(503)
    tray.check(count=2)
    eventually(lambda: tray.app.discord.status.waiting == 2)
    tray.set(webhook="")
    tray.loop.settle()
    assert "2 not posted" in tray.words


def test_an_undo_after_a_restore_on_another_tray_strikes_the_post_out(tray, discord, tmp_path):
    tray.check(count=2)
    tray.posted()
    back_up(tray.options.data, tmp_path / "backup")
    restore_backup(tmp_path / "other", tmp_path / "backup")
    with closing(Tray(tmp_path / "other")) as other:
        other.set(webhook=discord.address + "?thread_id=77")
        other.play("hold back\npress ok")
        other.posted()
    assert [text[:2] for text in discord.channel] == ["**", "~~"]


@pytest.mark.parametrize("status", [401, 403, 404, 302])
def test_a_dead_webhook_is_given_up_until_a_test_gets_through(tray, discord, status):
    discord.faults = [reply(status, {"code": 10015}, Location=discord.address)]
    tray.check()
    tray.posted()
    assert "Discord refused" in tray.words
    tray.restart()
    assert "Discord refused" in tray.words
    tray.check()
    tray.posted()
    assert (len(discord.requests), tray.app.discord.status.state) == (1, "refused")
    tray.app.discord.send_test()
    tray.check()
    tray.posted()
    assert [text.splitlines()[-1][:15] for text in discord.channel] == ["This is the dic", "-# main, roll 3"]


def test_a_late_refusal_of_the_old_webhook_is_not_blamed_on_the_new(tray, discord):
    discord.faults = [lambda handler: (hang(handler), reply(404)(handler))]
    tray.check()
    eventually(lambda: discord.requests)
    threads = [thread for thread in threading.enumerate() if thread.name == "discord"]
    tray.set(webhook=discord.address)
    discord.released.set()
    for thread in threads:
        thread.join()
    tray.posted()
    assert ("refused" in tray.words, tray.app.discord.status.state) == (False, "on")


def test_a_deleted_or_rejected_post_holds_nothing_up(tray, discord):
    discord.faults = [reply(400, {"code": 200000})]
    tray.check()
    tray.posted()
    assert "Not sent to Discord" in tray.words
    tray.check()
    tray.posted()
    discord.messages.clear()
    tray.play("hold back\npress ok\nhold ok\nchoose Redo\npress ok")
    tray.posted()
    assert (numbers(discord), tray.app.discord.status.state) == ([4], "on")


def test_the_address_reaches_no_log_backup_or_other_file(tray, discord, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    discord.faults = [not_http, reply(500), reply(400, discord.address.encode()), reply(401)]
    tray.check(count=2)
    tray.posted()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))  # it does not listen, so connections are refused
        tray.set(webhook=f"http://127.0.0.1:{unused.getsockname()[1]}/{SECRET}")
        tray.check()
        eventually(lambda: "cannot be reached" in caplog.text)
    back_up(tray.options.data, tray.options.data / "backup")
    assert "401" in caplog.text
    assert SECRET not in caplog.text
    holders = [path.name for path in tmp_path.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]
    assert holders == ["settings-changes.json"]


def test_pictures_of_each_throw_wait_with_their_post(tray, discord):
    tray.set(picture=True)
    tray.app.pipeline.set_calibration(Calibration(floor=((0, 0), (1, 0), (1, 0.96), (0, 0.96))))
    discord.lasting_fault = reply(503)
    tray.play(CHECK_SCRIPT + "restart")
    discord.faults, discord.lasting_fault = [reply(413)], None
    tray.posted()
    *_, with_pictures, without = discord.requests
    pictures = [cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) for data in with_pictures.files]
    assert [sorted(die.value for die in tray.reader.read(picture)) for picture in pictures] == [[3, 3, 8], [2, 7]]
    assert (without.files, numbers(discord)) == ([], [1])
    eventually(lambda: not list((tray.options.data / "discord-pictures").iterdir()))


def test_a_picture_shows_nothing_outside_the_tray():
    jpeg = floor_jpeg(np.full((200, 400, 3), 255, np.uint8), ((0.25, 0.25), (0.75, 0.25), (0.25, 0.75)))
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert (picture.shape, picture[10, 10] > 240, picture[90, 190] < 15) == ((100, 200), True, True)


def test_after_a_kill_between_posting_and_noting_it_the_roll_is_marked_as_a_repeat(discord, script, play, tmp_path):
    (settings := tmp_path / "settings.toml").write_text(f'[discord]\nwebhook = "{discord.address}"\n')
    options = "--config", settings, "--data", tmp_path / "data"
    discord.faults = [saved_then(hang)]
    with subprocess.Popen([sys.executable, "-m", "device", *script(CHECK_SCRIPT), *options, "--json"]) as process:
        try:
            eventually(lambda: discord.channel, 180)
        finally:
            process.kill()
    play("wait 1", *options)  # its end waits for the post
    assert (numbers(discord), "sent again" in discord.channel[1]) == ([1, 1], True)


def test_a_scripts_end_gives_up_waiting_and_keeps_the_post(tray, discord, monkeypatch, caplog):
    monkeypatch.setattr(service, "_FINISH_SECONDS", 0.1)
    discord.lasting_fault = hang
    tray.check()
    tray.app.discord.finish()
    assert ("not yet posted" in caplog.text, tray.app.discord.status.waiting) == (True, 1)


def test_a_position_that_cannot_be_read_or_written_stops_nothing(tmp_path, caplog):
    (path := tmp_path / "discord.json").mkdir()
    outbox = Outbox(path, "address")
    outbox.open_campaign("main", 40)
    outbox.note_saved("main", 41)
    assert outbox.next_due().number == 41
    assert len(caplog.records) == 2


NAMES = st.text("@<>#*_~`|[]():\\-\n\u202e😀 everyone", max_size=400) | st.text(max_size=20)


@given(NAMES, st.integers(1, 12), st.booleans())
def test_names_stay_text_and_a_post_fits(name, pools, undone):
    pool = PublicPool(name, (PublicDie(10, 10, "camera"),) * 100, ((10,),) * 100)
    old, fact = (PublicFact(n, "check", name * n, {}, (pool,) * pools, None, None) for n in (1, 2))
    text = post_text(fact, name, undone=undone, replaced=old, repeat=True)
    assert len(text.encode("utf-16-le")) <= 2 * MAX_LENGTH
    assert "roll 2" in text.splitlines()[-1]
    for line in text.splitlines():
        unescaped = re.sub(r"\\.", "", line.removeprefix("-# "))
        assert not set(re.sub(r"^(~~)?\*\*|\*\*|~~$", "", unescaped)) & set("@<>#*_~`|[]\u202e")
