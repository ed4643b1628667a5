"""The record of play, in SQLite."""
