"""Training examples for the stack spotter: a die with room around it, on the floor or on another die."""

import numpy as np

from vision.arrays import Picture, Sprite
from vision.reading.model_spec import STACK_PX, STACK_SPAN
from vision.render.compositor import Compositor, turned
from vision.training.assets import Assets, random_shadows, random_warp
from vision.training.augment import degrade
from vision.training.sampling import Rng, between, pick, scaled
from vision.training.surfaces import cut

_DIE_PX = STACK_PX / STACK_SPAN


def random_stack(rng: Rng, assets: Assets) -> tuple[Picture, float]:
    """The picture, and 1 if its middle die lies on another."""
    sprite, stacked, matching = assets.dice.draw(rng)[0], rng.random() < 0.4, rng.random() < 0.35
    # The face reader takes a stack for one larger die, so its spot slips towards the lower one. Lone dice slip too,
    # or the slip alone would pass for a stack.
    slip, towards = between(rng, 0, 0.17) * (stacked or rng.random() < 0.6), between(rng, 0, 7)
    centre = (STACK_PX - 1) / 2 + (rng.normal(0, 0.025, 2) - slip * turned(towards)[0]) * _DIE_PX
    size = _DIE_PX * np.exp(rng.normal(-0.9 * slip, 0.06))
    below, above = Compositor(STACK_PX, STACK_PX), Compositor(STACK_PX, STACK_PX)

    def beside(compositor: Compositor, other: Sprite, angle: float, widths: float) -> None:
        x, y = centre + turned(angle)[0] * size * widths
        compositor.lay(other, x, y, size * scaled(rng, 0.88, 1.08), random_warp(rng))

    def neighbour() -> Sprite:
        return sprite if matching else assets.dice.draw(rng)[0]

    if stacked:
        beside(below, neighbour(), towards, between(rng, 0.18, 0.45))
    elif rng.random() < 0.1:  # its reflection in a glossy floor
        x, y = centre + turned(between(rng, 0, 7))[0] * size * between(rng, 0.2, 0.6)
        below.lay((sprite * between(rng, 0.1, 0.4)).astype(np.uint8), x, y, size, random_warp(rng))
    above.lay(sprite, centre[0], centre[1], size, random_warp(rng))
    angle = between(rng, 0, 7)
    for _ in range(pick(rng, [0, 0, 1, 1, 2, 2, 3, 4])):
        angle += between(rng, 1.1, 1.8)
        beside(pick(rng, [below, below, above]), neighbour(), angle, between(rng, 0.62, 1.1))
    surface = cut(rng, pick(rng, assets.surfaces), STACK_PX, scaled(rng, 1.2, 4))
    shadows = random_shadows(rng, _DIE_PX)
    return degrade(rng, above.over(below.over(surface, shadows), shadows), softness=0.6), float(stacked)
