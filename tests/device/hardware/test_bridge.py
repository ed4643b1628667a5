import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.flow.events import Button
from device.mock.dice import parse_die
from firmware_bridge import flashing
from firmware_bridge.firmware.controller import Controller
from firmware_bridge.firmware.wire import Unpacker, pack
from firmware_bridge.host import Host
from firmware_bridge.link import Link
from firmware_bridge.port import open_port
from tests.waiting import eventually
from vision.sighting import Throw
from vision.watcher import Frame

WORDS = "HELLO HI PING PONG KEY ACK FLASH BEEP 1 2 0 24 700 99999999999999 -1 1.5 boot ok tap hold"
lines = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7).map(lambda words: pack(*words).encode())
noise = st.lists(st.binary(max_size=99) | lines, max_size=20).map(b"".join)


@given(noise)
def test_after_any_noise_both_ends_still_shake_hands(junk):
    host, controller = Host(24, 76, 0.7), Controller("boot")
    host.receive(pack("HI", 1, "boot").encode() + junk, 0)
    for byte in pack("HELLO", 1, 24, 76, 700).encode() + junk:
        controller.feed(byte, 0)
    host.lost()
    host.receive("".join(controller.feed(byte, 9000) for byte in host.poll(9).encode()).encode(), 9)
    controller.poll([False] * 4, 9000)
    assert (host.ready, controller.colour, controller.pitch) == (True, (76, 76, 76), 0)


@given(lines, st.integers(0, 999), st.integers(0, 255))
def test_a_line_with_one_byte_changed_is_never_taken_for_another(line, place, byte):
    changed = bytearray(line)
    changed[place % len(line)] = byte
    received = list(filter(None, map(Unpacker().feed, changed)))
    assert received in ([], [line[1:-10].decode().split()])


@pytest.mark.parametrize("seed", range(5))
def test_no_press_is_lost_or_doubled_on_a_line_that_drops_garbles_and_reconnects(seed):
    rng, host, controller = random.Random(seed), Host(24, 76, 0.7), Controller("boot")
    pressed, received, to_pico = [rng.randrange(4) for _ in range(60)], [], ""

    def carried(text):
        return rng.choice([text, text, text, text * 2, "", text[:-5], text.replace("1", "2")]).encode()

    for now in range(0, 90_000, 10):
        levels = [[button] == pressed[now // 1000 :][:1] and now % 1000 < 80 for button in range(4)]
        to_host = "".join(controller.feed(byte, now) for byte in carried(to_pico)) + controller.poll(levels, now)
        if rng.random() < 0.005:
            host.lost()
        to_pico, keys = host.receive(carried(to_host), now / 1000)
        to_pico += host.poll(now / 1000)
        received += keys
    assert [key.button for key in received] == [list(Button)[button].value for button in pressed]


def test_a_new_brightness_reaches_the_ring_without_dropping_the_link():
    host, controller = Host(24, 76, 0.7), Controller("boot")
    for second, white in enumerate((76, 40)):
        host.set_white(white)
        host.receive(
            "".join(controller.feed(byte, second * 1000) for byte in host.poll(second).encode()).encode(), second
        )
        controller.poll([False] * 4, second * 1000)
        assert (host.ready, controller.colour) == (True, (white,) * 3)
    assert host.poll(2) == pack("PING")


@pytest.mark.parametrize(
    ("leds", "white", "own_supply", "shown"),
    [(24, 76, False, 76), (24, 255, False, 79), (144, 76, False, 13), (24, 255, True, 255)],
)
def test_the_ring_draws_no_more_than_usb_gives(leds, white, own_supply, shown):
    controller = Controller("boot", own_supply)
    for byte in Host(leds, white, 0.7).poll(0).encode():
        controller.feed(byte, 0)
    controller.poll([False] * 4, 0)
    assert controller.colour == (shown,) * 3


def test_firmware_of_another_version_is_named():
    (host := Host(24, 76, 0.7)).receive(pack("HI", 2, "boot").encode(), 0)
    assert (host.ready, host.trouble) == (False, "the firmware speaks protocol 2, not 1")


def test_the_gms_own_buttons_and_their_cable(play):
    script = "throw d6=3\nthrow d8=4\nunplug bridge\nexpect no bridge\nplug bridge\nexpect check\nremote ok\nrestart\n"
    facts = play(script + "wait 1\nremote hold back\nremote ok")
    assert [fact["kind"] for fact in facts] == ["check", "undo"]


def test_the_ring_shows_the_verdict_without_causing_a_throw(rig):
    rig.throw([parse_die("d6=3")])
    white = rig.pico.controller.colour
    rig.throw([parse_die("d8=4")])
    colours, throws = [], []
    for _ in range(40):
        rig.wait(0.05)
        colours.append(rig.pico.controller.colour)
        lit = (rig.felt.picture() * [part / white[0] for part in colours[-1][::-1]]).astype("uint8")
        throws += [isinstance(each, Throw) for each in rig.app.pipeline.observe(Frame(lit, rig.now()))]
    assert (white, colours[0], colours[-1], any(throws)) == ((76, 76, 76), (38, 76, 38), white, False)


@pytest.mark.parametrize("name", ["wire.py", "controller.py", "main.py"])
def test_the_firmware_compiles_for_the_pico(name, tmp_path):
    command = [sys.executable, "-m", "mpy_cross", "-march=armv6m", "-o", tmp_path / "out.mpy", flashing.FIRMWARE / name]
    assert subprocess.run(command, check=False).returncode == 0


def test_flashing_a_port_that_is_not_there(refused, tmp_path):
    assert "failed to access" in refused("flash", tmp_path / "pico")


@pytest.mark.skipif(not shutil.which("micropython"), reason="needs micropython, which conda-forge has")
def test_the_firmware_itself_against_the_real_host(tmp_path):
    import pty
    import tty

    flashing.lay_out(tmp_path)
    shutil.copytree(Path(__file__).parent / "pico", tmp_path, dirs_exist_ok=True)
    keys, states, port = [], [], tmp_path / "by-id"
    link = Link(lambda: open_port(str(port)), Host(12, 76, 5), keys.append, states.append)

    def until(condition):
        eventually(lambda: (link.step(time.monotonic), condition())[1])

    def logged(name):
        return (tmp_path / name).read_text().splitlines() if (tmp_path / name).exists() else []

    for boot in (1, 2):
        theirs, ours = pty.openpty()
        tty.setraw(ours)
        port.symlink_to(os.ttyname(ours))
        pico = subprocess.Popen(["micropython", "main.py"], cwd=tmp_path, stdin=theirs, stdout=theirs)
        try:
            os.write(ours, b"AT+GCAP\r\n\xff\x00$PING")
            until(lambda: link.host.ready and logged("ring")[-1:] == ["(76, 76, 76) x12"])
            link.flash((0, 76, 0), 0.5)
            link.beep(1320, 0.5)
            until(lambda: logged("ring")[-2:] == ["(0, 76, 0) x12", "(76, 76, 76) x12"] and "1320" in logged("buzzer"))

            link.close()  # the press is made while nobody listens
            (tmp_path / "pin12").touch()
            time.sleep(0.5)
            (tmp_path / "pin12").unlink()
            until(lambda boot=boot: len(keys) == boot)
        finally:
            pico.kill()
            pico.wait()
            for end in (ours, theirs):
                os.close(end)
            port.unlink()
        with closing(link):
            until(lambda: states[-1:] == [False])
    assert ([key.button for key in keys], states) == (["ok", "ok"], [False, True, False])
