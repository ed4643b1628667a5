"""Trains one network, with a checkpoint to resume from and an ONNX file that is always usable."""

import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from vision.reading.model_spec import CLOSE_UP_PX, CROP_PX, STACK_PX
from vision.training import close_ups, crops, stacks, trays
from vision.training.assets import Assets
from vision.training.losses import close_up_loss, finder_loss, reader_loss, stacks_loss
from vision.training.muon import FAST_BFLOAT16, Muon
from vision.training.networks import CloseUpReader, FaceReader, Finder, StackSpotter
from vision.training.onnx_to_torch import load_weights
from vision.training.sampling import Rng

_SAVE_EVERY = 250
_IMPROVE_RATE = 0.2  # of the usual rate of learning, which would undo too much of a finished network


@dataclass(frozen=True)
class TrainingConfig:
    name: str
    network: Callable[[], nn.Module]
    example: Callable[[Rng, Assets], tuple[Any, ...]]
    loss: Callable[..., tuple[Tensor, float]]
    batch: int
    px: int
    free_axes: dict[int, str]


CONFIGS = {
    "reader": TrainingConfig("reader", FaceReader, crops.random_crop, reader_loss, 128, CROP_PX, {0: "dice"}),
    "closeup": TrainingConfig(
        "closeup", CloseUpReader, close_ups.random_close_up, close_up_loss, 192, CLOSE_UP_PX, {0: "faces"}
    ),
    "finder": TrainingConfig(
        "finder", Finder, trays.random_tray, finder_loss, 32, trays.PATCH_PX, {1: "height", 2: "width"}
    ),
    "stacks": TrainingConfig("stacks", StackSpotter, stacks.random_stack, stacks_loss, 96, STACK_PX, {0: "dice"}),
}


class Trainer:
    """A network in training, with all that resuming needs."""

    def __init__(self, config: TrainingConfig, seed: int, rate: float = 1) -> None:
        torch.manual_seed(seed)
        self.config, self.seed, self.rate, self.step = config, seed, rate, 0
        self.network = config.network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        smoothing = get_ema_multi_avg_fn(0.99)  # type: ignore[no-untyped-call]
        self.average = AveragedModel(self.network, multi_avg_fn=smoothing, use_buffers=True)
        weights = list(self.network.parameters())
        inner = [weight for weight in weights[1:] if weight.ndim == 4 and weight.shape[2] > 1]
        self.muon = Muon(inner)
        self.adam = torch.optim.AdamW([w for w in weights if not any(w is other for other in inner)], weight_decay=0.01)

    def make_batch(self, assets: Assets, step: int) -> list[Tensor]:
        """One batch. It depends only on the seed and the step, so a resumed run is the same run."""
        rng = np.random.default_rng([self.seed, step])
        columns = zip(*(self.config.example(rng, assets) for _ in range(self.config.batch)), strict=True)
        return [torch.from_numpy(np.array(column)) for column in columns]

    def train_step(self, batch: list[Tensor], steps: int) -> tuple[float, float]:
        pictures, *truth = batch
        with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16):
            answer = self.network(pictures)
        loss, accuracy = self.config.loss(answer.float(), *(part.float() for part in truth))
        self.network.zero_grad()
        torch.autograd.backward(loss)
        # Level while the renders still surprise, then down to nothing.
        rate = self.rate * min((self.step + 1) / 50, 1, (steps - self.step) / (0.6 * steps))
        self.adam.param_groups[0]["lr"] = 0.004 * rate
        self.adam.step()
        self.muon.step(0.015 * rate, decay=0.04)
        self.average.update_parameters(self.network)
        self.step += 1
        return loss.item(), accuracy

    def _parts(self) -> dict[str, Any]:
        return {"network": self.network, "average": self.average, "adam": self.adam}

    def save(self, path: Path) -> None:
        state = {name: part.state_dict() for name, part in self._parts().items()}
        torch.save({**state, "step": self.step, "momenta": self.muon.momenta}, path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)

    def resume(self, path: Path) -> None:
        state = torch.load(path)
        for name, part in self._parts().items():
            part.load_state_dict(state[name])
        self.step, self.muon.momenta = state["step"], state["momenta"]

    def export(self, path: Path) -> None:
        sample = torch.zeros((1, self.config.px, self.config.px, 3), dtype=torch.uint8)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the newer exporter writes this machine's paths into the model
            torch.onnx.export(
                self.average.module,
                (sample,),
                path.with_suffix(".part"),
                input_names=["pictures"],
                output_names=["answer"],
                dynamic_axes={"pictures": self.config.free_axes},
                opset_version=17,
                dynamo=False,
            )
        path.with_suffix(".part").replace(path)


def train(
    config: TrainingConfig, assets: Assets, folder: Path, seed: int, steps: int, improve: Path | None = None
) -> None:
    trainer, checkpoint = Trainer(config, seed, _IMPROVE_RATE if improve else 1), folder / f"{config.name}.pt"
    if checkpoint.exists():
        trainer.resume(checkpoint)
    elif improve:
        load_weights(trainer.network, improve / f"{config.name}.onnx", trainer.make_batch(assets, 0)[0])
    while trainer.step < steps:
        began = time.monotonic()
        results = []
        with ThreadPoolExecutor(1) as loader:  # draws the next batches while this one is learnt
            for batch in loader.map(
                partial(trainer.make_batch, assets), range(trainer.step, min(steps, trainer.step + _SAVE_EVERY))
            ):
                results.append(trainer.train_step(batch, steps))
        minutes = (time.monotonic() - began) / len(results) * (steps - trainer.step) / 60
        trainer.save(checkpoint)
        trainer.export(folder / f"{config.name}.onnx")
        loss, accuracy = np.mean(results, axis=0)
        print(
            f"{config.name} {trainer.step}/{steps}: loss {loss:.3f}, right {accuracy:.1%}, {minutes:.0f} min left",
            flush=True,
        )
