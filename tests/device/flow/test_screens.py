"""Each screen against its stored picture. DICETRAY_REDRAW=1 stores them afresh: look at them before you commit."""

import os
from pathlib import Path

import pytest
from PIL import Image

from device.flow.screens.view import Side, View
from device.oled.drawing import draw
from device.oled.text import ELLIPSIS, SMALL
from rules.game import Group
from tests.device.flow.screens import SCREENS

PICTURES = Path(__file__).parent / "pictures"


@pytest.mark.parametrize("name", SCREENS)
def test_the_screen_is_as_stored(name):
    drawn = draw(SCREENS[name]().view)
    if os.environ.get("DICETRAY_REDRAW"):
        drawn.image.save(PICTURES / f"{name}.png")
    with Image.open(PICTURES / f"{name}.png") as stored:
        assert drawn.image.tobytes() == stored.tobytes()
    assert not any(word.endswith(ELLIPSIS) for word in drawn.words), "text was cut short"


def test_no_stored_picture_is_left_over():
    assert {path.stem for path in PICTURES.iterdir()} == set(SCREENS)


def test_letters_that_the_font_lacks_are_spelt_out():
    assert SMALL.transliterate("Zoë Ярослав") == "Zoë Ярослав"
    assert SMALL.transliterate("さくら") == "sakura"


def test_a_group_too_long_for_its_row_is_still_shown():
    label = "20 19 18 17 16 15 14 13 12 11"
    words = draw(View("Roll", sides=(Side("", (Group(label, ()), Group("1", ())), label),))).words
    assert f"20 19 18 17 16 15 14{ELLIPSIS}" in words
