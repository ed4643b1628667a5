"""What goes wrong with pictures and cameras. Kept apart so that catching it does not import OpenCV."""


class VisionError(Exception):
    """A picture, video or camera that cannot be used. The message names it, and the remedy."""
