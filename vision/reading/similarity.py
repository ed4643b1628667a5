"""How alike two faces are, however they are turned.

A face is sampled in rings about its centre. Turning it only shifts each ring, so one Fourier transform a ring
compares every turn at once.
"""

import cv2
import numpy as np

from vision.arrays import Array, Picture
from vision.reading.crops import cut_out
from vision.reading.finder import Candidate

_PX, _SPAN = 56, 1.15  # the crop, and its side in die widths
_ANGLES, _FINE, _COARSE = 36, 14, 7  # samples in a ring, and the harmonics that each pass compares
_RADII = np.arange(1, 12) * 0.027  # in die widths: about as far as a top face reaches
_ZOOMS = (0.87, 1.0, 1.15)  # a die seen aslant shows its sides too, which leaves less for the top
_STEPS = np.array([(x, y) for x in range(-6, 7) for y in range(-6, 7) if x * x + y * y <= 37])
_SHIFTS = _STEPS * 0.033  # for the same reason the top is off centre
_SPARSE = _STEPS.sum(axis=1) % 2 == 0
_SHORTLIST = 8


def _waves(angles: int, harmonics: int) -> Array:
    """Cosines and sines side by side, so that a transform is one product of real matrices."""
    waves = np.exp(-2j * np.pi / angles * np.outer(np.arange(angles), np.arange(harmonics)))
    return np.asarray(waves.astype(np.complex64).view(np.float32))


def _places(rings: Array) -> list[Array]:
    return [(part * _PX / _SPAN + (_PX - 1) / 2).astype(np.float32) for part in (rings.real, rings.imag)]


_RINGS = np.outer(_RADII, np.exp(2j * np.pi / _ANGLES * np.arange(_ANGLES))).ravel()
_ZOOMED, _SHIFTED = _places(np.outer(_ZOOMS, _RINGS)), _places(_RINGS + (_SHIFTS @ (1, 1j))[:, None])
_INTO = _waves(_ANGLES, _FINE) * np.array([0.7, *[1] * (2 * _FINE - 1)], np.float32)  # the mean counts once
_BACK = {_FINE: _waves(48, _FINE), _COARSE: _waves(20, _COARSE)}


def _spectra(picture: Picture, spot: Candidate, places: list[Array]) -> Array:
    """By place, ring and harmonic."""
    grey = cv2.cvtColor(cut_out(picture, spot.x, spot.y, spot.size * _SPAN, _PX), cv2.COLOR_BGR2GRAY).astype(np.float32)
    strokes = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 4)
    rings = cv2.remap(strokes, places[0], places[1], cv2.INTER_LINEAR).reshape(-1, _ANGLES)
    spectra: Array = (rings @ _INTO).view(np.complex64).reshape(-1, len(_RADII), _FINE)
    return np.asarray(spectra * np.sqrt(_RADII, dtype=np.float32)[:, None])


def _correlations(spectra: Array, descriptors: Array, harmonics: int) -> Array:
    """For each descriptor, the best over all turns and all of `spectra`."""

    def unit(some: Array) -> Array:
        cut = np.ascontiguousarray(some[:, :, :harmonics])
        scale = 1 / (np.linalg.norm(cut.view(np.float32).reshape(len(cut), -1), axis=1) + 1e-3)
        return np.ascontiguousarray((cut * scale[:, None, None]).transpose(2, 0, 1))

    products = unit(spectra) @ unit(descriptors).conj().transpose(0, 2, 1)
    by_pair = np.stack([products.real, products.imag], axis=1).reshape(2 * harmonics, -1)
    return np.asarray((_BACK[harmonics] @ by_pair).reshape(-1, len(descriptors)).max(axis=0))


def descriptor(picture: Picture, spot: Candidate) -> Array:
    """What is kept of a face, to compare others with."""
    return _spectra(picture, spot, _ZOOMED)


def similarity(picture: Picture, spot: Candidate, descriptors: Array) -> Array:
    """Of the die at `spot` to each descriptor: 1 at most, and 0 for those that a rough first pass rules out."""
    spectra, near = _spectra(picture, spot, _SHIFTED), np.arange(len(descriptors))
    if len(near) > _SHORTLIST:
        near = np.argsort(_correlations(spectra[_SPARSE], descriptors[:, 1], _COARSE))[-_SHORTLIST:]
    scores = np.zeros(len(descriptors))
    scores[near] = _correlations(spectra, np.concatenate(descriptors[near]), _FINE).reshape(len(near), -1).max(axis=1)
    return scores
