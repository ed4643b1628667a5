"""Moved to device.camera.lights."""

from device.camera.lights import Lights, white_level

__all__ = ["Lights", "white_level"]
