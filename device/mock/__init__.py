"""A tray with no hardware. Only the lowest layer is replaced: the camera here gives pixels, never answers."""
