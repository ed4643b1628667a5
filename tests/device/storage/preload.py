"""Imported once by the fork server, so that each of the 200 killed trays starts with warm caches."""

from config.document import Document
from config.files.paths import example_party
from config.party import read_party
from device.mock.tray_scene import TrayScene

read_party(Document(example_party("sets")))
TrayScene(0)
