"""Draws dice, for training the networks and for the mock camera."""
