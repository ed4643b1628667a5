"""How a camera answers light: in proportion until it clips, and then gamma-encoded. The stand-in cameras share it."""

import numpy as np

MID_GREY = 0.18
_LINEAR = (np.arange(256) / 255) ** 2.2


def automatic_gain(scene, light=1.0):
    """Automatic exposure makes any scene mid-grey on average, even dark felt."""
    return MID_GREY / (_LINEAR[scene[::8, ::8]].mean() * light)


def expose(scene, gain):
    """With a gain of 1 the picture is the scene."""
    return np.round(np.minimum(_LINEAR * gain, 1) ** (1 / 2.2) * 255).astype(np.uint8)[scene]
