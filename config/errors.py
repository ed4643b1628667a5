"""Kept apart so that catching it does not import pydantic."""


class ConfigError(Exception):
    """The message names the file, the place and the remedy."""
