"""Frames to throws: following each die through time."""
