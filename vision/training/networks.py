"""The networks. Each takes pictures as OpenCV holds them: bytes, blue first, channels last."""

import torch
from torch import Tensor, nn

from vision.reading.model_spec import CLOSE_UP_SIDES, POSE_CHANNELS, READER_FACES


def _conv(into: int, out: int, stride: int = 1, pad: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(into, out, 3, stride, pad, bias=False), nn.BatchNorm2d(out), nn.ReLU(inplace=True))


def _normalise(pictures: Tensor) -> Tensor:
    """Channels first, with the colour cast and the contrast taken out."""
    px = int(pictures.shape[1])
    x = pictures.permute(0, 3, 1, 2).reshape(-1, 3, px**2).float()  # channels last, the next line is slow
    x = x - x.mean(2, keepdim=True)
    return (x / ((x * x).mean((1, 2), keepdim=True).sqrt() + 4)).view(-1, 3, px, px)


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(width, width), _conv(width, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x + self.body(x))


def _reading_layers(channels: tuple[int, int, int, int, int]) -> nn.Sequential:
    first, second, third, fourth, last = channels
    return nn.Sequential(
        _conv(3, first, 2),
        _conv(first, second, 2),
        _Residual(second),
        _conv(second, third, 2),
        _Residual(third),
        _conv(third, fourth, 2),
        _conv(fourth, last, pad=0),
    )


class FaceReader(nn.Module):
    """Gives a logit for each of READER_FACES, the die's place (3), its numeral's up (2), and the pose map."""

    def __init__(self) -> None:
        super().__init__()
        self.body = _reading_layers((24, 48, 96, 160, 256))
        self.body_cells = _conv(96, 64, pad=0)
        self.context = nn.Linear(256, 64)
        self.body_pose = nn.Sequential(nn.Conv2d(64, 64, 1), nn.ReLU(inplace=True))
        self.pose_head = nn.Conv2d(64, POSE_CHANNELS, 1)
        self.head = nn.Linear(256, len(READER_FACES) + 5)

    def forward(self, pictures: Tensor) -> Tensor:
        *early, reduce, last = self.body
        cells = _normalise(pictures)
        for layer in early:
            cells = layer(cells)
        whole = last(reduce(cells)).mean((2, 3))
        hidden = self.body_pose(self.body_cells(cells) + self.context(whole)[:, :, None, None])
        with torch.autocast("cpu", enabled=False):
            pose = self.pose_head(hidden.float()).flatten(1)
            return torch.cat([self.head(whole.float()), pose], dim=1)


class CloseUpReader(nn.Module):
    """Gives a logit for each of CLOSE_UP_SIDES."""

    def __init__(self) -> None:
        super().__init__()
        self.body = _reading_layers((16, 32, 64, 96, 192))
        self.head = nn.Linear(192, len(CLOSE_UP_SIDES))

    def forward(self, pictures: Tensor) -> Tensor:
        return self.head.forward(self.body(_normalise(pictures)).mean((2, 3)))


class StackSpotter(nn.Module):
    """Gives the logit that the die in the middle lies on another."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 32), _conv(32, 48, 2), _conv(48, 48), _conv(48, 64, pad=0)
        )
        self.head = nn.Linear(64, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.head.forward(self.body(_normalise(pictures)).mean((2, 3)))


class Finder(nn.Module):
    """Gives, for each cell, the logit of a die's centre, the offset to it (2) and the die's log width."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 12, 2),
            _conv(12, 24, 2),
            _conv(24, 24),
            _conv(24, 48, 2),
            _Residual(48),
            _conv(48, 48),
        )
        self.head = nn.Conv2d(48, 4, 1)
        nn.init.zeros_(self.head.weight)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.head.forward(self.body(pictures.float().permute(0, 3, 1, 2) / 64 - 1.75))
