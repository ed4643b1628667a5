"""The games: pure functions and frozen values, one sub-package a game."""
