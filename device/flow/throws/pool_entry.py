"""Moved to device.flow.model."""

from device.flow.model.pool_entry import *  # noqa: F403
