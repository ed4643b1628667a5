"""The loss of each network. Each function also returns an accuracy for the progress line."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.reading.model_spec import (
    CLOSE_UP_SIDES,
    PLACE_GAIN,
    POSE_CHANNELS,
    POSE_GAIN,
    POSE_PLACES,
    READER_FACES,
    SYMMETRIES,
)

_CELL_PLACES = torch.tensor(POSE_PLACES, dtype=torch.float32)
_CELLS = torch.cartesian_prod(_CELL_PLACES, _CELL_PLACES).flip(1)  # x and y, in die widths from the middle


def reader_loss(
    answer: Tensor,
    chances: Tensor,
    place: Tensor,
    placed: Tensor,
    up: Tensor,
    faces: Tensor,
    symmetry: Tensor,
    any_of: Tensor,
) -> tuple[Tensor, float]:
    """The accuracy is the share of crops read right."""
    logits, where, upward, pose = answer.split_with_sizes([len(READER_FACES), 3, 2, POSE_CHANNELS * len(_CELLS)], dim=1)
    place_error = functional.smooth_l1_loss(where / PLACE_GAIN, place, reduction="none", beta=0.03).sum(1)
    up_error = ((upward - up) ** 2).sum(1) * (up.abs().sum(1) > 0)
    pose_error = _pose_loss(pose.reshape(len(pose), POSE_CHANNELS, -1).transpose(1, 2), faces, symmetry)
    preferred = logits.detach().masked_fill(chances == 0, -1e4).softmax(1)
    chances = torch.lerp(chances, preferred, any_of[:, None])
    loss = functional.cross_entropy(logits, chances, label_smoothing=0.004)
    loss = loss + (2 * place_error * placed + 0.4 * up_error + pose_error).mean()
    return loss, float((logits.argmax(1) == chances.argmax(1)).float().mean())


def _pose_loss(pose: Tensor, faces: Tensor, symmetry: Tensor) -> Tensor:
    """For each crop. `pose` is by crop, cell and channel. Each cell answers for the face that is nearest to it."""
    known = faces[:, :, 6] > 0
    distances = torch.cdist(_CELLS[None], faces[:, :, 1:3]) + 9 * ~known[:, None]
    distance, nearest = distances.min(2)
    truth = faces.gather(1, nearest[:, :, None].expand(-1, -1, 7))
    heat = (torch.softmax(-0.5 * (distances / 0.075) ** 2, dim=1) * faces[:, None, :, 0]).sum(2)
    weight = torch.exp(-0.5 * (distance / 0.1) ** 2) * (0.25 + truth[:, :, 0]) * known[:, :1]
    target = torch.cat([truth[:, :, 1:3] - _CELLS, truth[:, :, 3:5], (2 * truth[:, :, 6:]).clamp(min=0.1).log()], dim=2)
    errors = functional.smooth_l1_loss(pose[:, :, 1:6] / POSE_GAIN, target, reduction="none", beta=0.02)
    harmonic = (symmetry[:, None] == torch.tensor(SYMMETRIES)).float()
    spin = (pose[:, :, 6:].reshape(len(pose), len(_CELLS), -1, 2) * harmonic[:, None, :, None]).sum(2)
    angle = truth[:, :, 5] * symmetry[:, None]
    spin_error = functional.smooth_l1_loss(spin, torch.stack([angle.cos(), angle.sin()], 2), reduction="none", beta=0.3)
    error = errors @ torch.tensor([3.0, 3, 2, 2, 1]) + 0.7 * spin_error.sum(2)
    heat_error = functional.kl_div(pose[:, :, 0].log_softmax(1), heat, reduction="none").sum(1)
    return 0.4 * heat_error + (error * weight).sum(1) / (weight.sum(1) + 0.1)


def close_up_loss(answer: Tensor, chances: Tensor, sides: Tensor) -> tuple[Tensor, float]:
    """The accuracy is the share of faces read right."""
    possible = torch.tensor(CLOSE_UP_SIDES) == sides[:, None]
    logits = answer.masked_fill(~possible, -1e4)
    smoothed = 0.997 * chances + 0.003 * possible / possible.sum(1, keepdim=True)
    return functional.cross_entropy(logits, smoothed), float((logits.argmax(1) == chances.argmax(1)).float().mean())


def stacks_loss(answer: Tensor, stacked: Tensor) -> tuple[Tensor, float]:
    """The accuracy is the share of crops judged right."""
    loss = functional.binary_cross_entropy_with_logits(answer[:, 0], stacked)
    return loss, float(((answer[:, 0] > 0) == (stacked > 0)).float().mean())


def finder_loss(answer: Tensor, heat: Tensor, counts: Tensor, place: Tensor) -> tuple[Tensor, float]:
    """A focal loss on the heat map. The accuracy is the share of centres found."""
    predicted = torch.sigmoid(answer[:, 0])
    miss = functional.binary_cross_entropy_with_logits(answer[:, 0], heat, reduction="none")
    near = heat * (heat > 0.3) + 0.3 * (1 - counts)  # a die that may be found must be measured right too
    place_error = functional.smooth_l1_loss(answer[:, 1:], place, reduction="none", beta=0.1)
    place_error = place_error[:, 0] + place_error[:, 1] + 3 * place_error[:, 2]
    loss = ((miss * (predicted - heat) ** 2 * counts).sum() + 0.4 * (place_error * near).sum()) / (near.sum() + 1)
    centres = heat > 0.95
    return loss, float((predicted[centres] > 0.4).sum() / centres.sum().clamp(min=1))
