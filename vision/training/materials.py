"""What dice are made of: plain or patterned plastic, things set in resin, and ink that shows on it."""

from collections.abc import Callable

import numpy as np

from vision.arrays import Array
from vision.render.noise import noise_at
from vision.training.sampling import Rng, between, brightness, colour, pick, scaled

WHITE, BLACK, GOLD = np.array([0.95, 0.96, 0.96]), np.array([0.07, 0.06, 0.06]), np.array([0.3, 0.66, 0.82])
RED, BLUE = np.array([0.16, 0.12, 0.8]), np.array([0.6, 0.2, 0.12])


def random_colours(rng: Rng, pips: bool) -> tuple[Array, Array]:
    """Plastic, and ink that stands out from it by brightness or else by a strong difference of hue."""
    base, kind = colour(rng), rng.random()
    if kind < (0.35 if pips else 0.1):  # white, ivory or bone
        base = np.array([between(rng, 0.7, 1), between(rng, 0.92, 1), 1], np.float32) * between(rng, 0.8, 1)
    elif pips and kind < 0.44:  # pips that were never painted, or have worn
        base = base * 0.7 + 0.1
        return base, base * between(rng, 0.15, 0.9)
    elif kind > 0.84:  # white ink on a pastel, which is faint and common
        tint = 0.5 + 0.5 * base / base.max()
        pastel = np.minimum(tint * between(rng, 0.55, 0.78) / brightness(tint), 1)
        return pastel, WHITE - rng.uniform(0, 1, 3) * (0.3, 0.06, 0)
    while True:
        ink = pick(rng, [WHITE] * 4 + [BLACK] * 2 + [GOLD] * 2 + [colour(rng)]) * between(rng, 0.88, 1.08)
        ink = np.clip(ink + rng.normal(0, 0.035, 3), 0, 1)
        step = abs(brightness(ink) - brightness(base))
        if step > 0.3 or (step > 0.14 and np.linalg.norm(ink - base) > 0.6):
            return base, ink


def casino_colours(rng: Rng) -> tuple[Array, Array]:
    base = pick(rng, [RED, RED, RED, BLUE, np.array([0.25, 0.55, 0.1]), colour(rng) * 0.6])
    return base * between(rng, 0.5, 1.1), WHITE * between(rng, 0.9, 1.04)


def random_material(rng: Rng, base: Array, ink: Array, plain: float) -> Callable[[Array], Array]:
    """The colour at any points of a die. `plain` is the chance that it has no pattern."""

    def field(slope: float, zoom: float, streak: float = 1) -> Callable[[Array], Array]:
        axes = np.linalg.qr(rng.normal(size=(2, 2)))[0] @ [[1, 0, rng.normal(0, 0.6)], [0, 1, rng.normal(0, 0.6)]]
        axes, start = axes * [[zoom], [zoom / streak]], rng.uniform(0, 256, (2, 1))
        return lambda points: noise_at(*(axes @ points + start)[:, None], slope=slope)[0]  # type: ignore[misc]

    def companion(spread: float) -> Array:
        """A second colour, in which the ink still shows."""
        other = base + spread * (colour(rng) - base)
        return other if np.linalg.norm(other - ink) > 0.45 else base * 0.6

    kind = "plain" if rng.random() < plain else pick(rng, ["pearl"] * 4 + ["speckle"] * 3 + ["marble", "two-tone"])
    swirl, veins = field(3, scaled(rng, 6, 25), scaled(rng, 1, 3)), field(1.5, scaled(rng, 8, 40), scaled(rng, 1, 12))
    grains = [field(pick(rng, [0.5, 1]), scaled(rng, 18, 55)) for _ in range(2)] if kind == "speckle" else []
    flecks = [
        (companion(between(rng, 0.2, 0.8)), between(rng, 0, 1.2)),
        (pick(rng, [BLACK, BLACK, WHITE]), between(rng, 0.9, 2)),
    ]
    second, amount, bands = companion(between(rng, 0.4, 1)), between(rng, 0.06, 0.42), between(rng, 1.5, 5)
    lustre, creased = between(rng, 0.2, 1.5), between(rng, 0.8, 2) * (rng.random() < 0.6)
    threads = between(rng, 0.15, 0.6) * (rng.random() < 0.4)

    def at(points: Array) -> Array:
        result = np.repeat(base[:, None], points.shape[1], axis=1)
        if kind == "pearl":
            flow, vein = bands * swirl(points), veins(points)
            # Where two flows of plastic meet, the sheen builds up and then stops at a sharp line.
            folds = creased * (2.5 * ((flow * 0.17 + vein * 0.1) % 1) ** 2 - 0.8)
            sheen = amount * (0.7 * np.sin(flow) + 0.7 * vein + folds) / (1 + 0.3 * creased)
            sheen += threads * np.maximum(np.sin(2.5 * flow + 0.6 * vein), 0) ** 4
            result = result * (1 + sheen) + np.maximum(sheen, 0) * lustre * (1 - result)
        elif kind == "marble":
            result += (second - base)[:, None] * (0.5 + 0.5 * np.sin(bands * swirl(points) + veins(points)))
        elif kind == "two-tone":
            result += (second - base)[:, None] * np.clip(0.5 + bands * swirl(points), 0, 1)
            result *= 1 + amount * veins(points)
        elif kind == "speckle":
            for grain, (fleck, rarity) in zip(grains, flecks, strict=True):
                result += (fleck[:, None] - result) * np.clip((grain(points) - rarity) * 3, 0, 0.9)
        return np.asarray(np.clip(result, 0.01, 1), np.float32)

    return at


def with_inclusions(rng: Rng, resin: Callable[[Array], Array], ink: Array) -> Callable[[Array], Array]:
    """`resin` with glitter, flakes of foil, petals or a round core inside, which may be painted as an eye."""
    kind, start = pick(rng, ["glitter", "foil", "petals", "core", "core"]), rng.uniform(0, 256, (2, 1))
    zoom = scaled(rng, *{"glitter": (35, 70), "foil": (12, 30), "petals": (5, 12), "core": (15, 50)}[kind])
    first, second = (_unlike(rng, ink) for _ in range(2))
    centre, rarity, sparkle = rng.normal(0, 0.06, (2, 1)), between(rng, 0.1, 1.4), between(rng, 0.1, 0.45)
    radius = between(rng, 0.38, 0.62) if kind == "core" else between(rng, 0.5, 1.1)
    pupil = np.array([[between(rng, 0.08, 0.4)], [between(rng, 0.4, 0.8)]]) if rng.random() < 0.5 else None

    def at(points: Array) -> Array:
        result, place = resin(points), (points[:2] - centre) / radius
        flakes = noise_at(*(points[:2] * zoom + start)[:, None], slope=2 if kind == "petals" else 1)[0]  # type: ignore[misc]
        facets = noise_at(*(points[:2] * zoom * 1.7 - start)[:, None], slope=0.5)[0]  # type: ignore[misc]
        distance = np.hypot(*place)
        filling = first[:, None] + (second - first)[:, None] * np.clip(distance**2 + 0.3 * flakes, 0, 1)
        filling = filling * (1 + sparkle * facets) + 0.3 * sparkle * np.maximum(facets - 1, 0)
        if kind == "core":
            cover = np.clip((1 - distance) * 15, 0, 0.9)
            filling *= 1 - 0.7 * np.exp(-(((distance - 0.95) / 0.08) ** 2))
            filling *= 1 if pupil is None else np.clip((np.hypot(*(place / pupil)) - 1) * 8, 0.1, 1)
        else:
            cover = np.clip((flakes - rarity) * 4, 0, 0.9) * np.clip((1 - distance) * 5, 0, 1)
        return np.asarray(np.clip(result + (filling - result) * cover, 0.01, 1), np.float32)

    return at


def _unlike(rng: Rng, ink: Array) -> Array:
    """A colour that the ink shows against."""
    while np.linalg.norm((other := pick(rng, [colour(rng), colour(rng), GOLD])) - ink) < 0.45:
        pass
    return np.asarray(other)
