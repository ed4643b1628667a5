"""Moved to device.flow.model."""

from device.flow.model.pending import *  # noqa: F403
