"""The real command in a pseudo-terminal, played by keys."""

import os
import select
import subprocess
import sys
import time

import pytest
from PIL import Image

from device.mock.terminal_render import as_text
from device.storage.journal import queries

pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")


def test_a_check_is_played_by_hand(tmp_path):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-m", "device", "run", "--mock", "--seed", "1", "--port", "0", "--data", tmp_path]
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as loop:

        def wait_for(words):
            shown, give_up = b"", time.monotonic() + 60
            while words not in shown:
                if time.monotonic() > give_up:
                    loop.kill()
                    pytest.fail(f"no {words} in {shown[-500:]}")
                shown += os.read(ours, 65536) if select.select([ours], [], [], 1)[0] else b""

        wait_for(b"q quit")
        os.write(ours, b" 4\rq")
        wait_for(b"1. ")
    assert loop.returncode == 0
    with queries.open_readonly(tmp_path) as database:
        [entry] = queries.history(database, "main")
    assert entry.fact.record["difficulty"] == 4


@pytest.mark.parametrize(("columns", "corner"), [(80, "\u2801"), (140, "\u2580")])
def test_each_pixel_reaches_the_terminal(columns, corner):
    screen = Image.new("1", (128, 64))
    screen.putpixel((0, 0), 1)
    lines = as_text(screen, columns, 40)
    assert lines[1][1] == corner
    assert max(map(len, lines)) <= columns
