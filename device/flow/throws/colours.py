"""Moved to device.flow.model."""

from device.flow.model.colours import *  # noqa: F403
