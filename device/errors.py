"""What the appliance refuses, in words for the person at the keyboard."""


class TrayError(Exception):
    """The message names the file or the part, the place and the remedy."""
