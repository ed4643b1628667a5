"""Moved to device.flow.model."""

from device.flow.model.action import *  # noqa: F403
