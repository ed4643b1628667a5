"""Rebuilds the models from a seed. Run again, it resumes."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import cv2
import torch

from vision.reading.runtime import MODELS
from vision.training.assets import Assets
from vision.training.quantise import quantise
from vision.training.shards import SHARD_DICE, render_shard
from vision.training.train import CONFIGS, Trainer, train

FLOAT_MODELS = Path(__file__).parent / "float_models"  # the shipped models in floats, as they were before rounding


def _one_thread() -> None:
    cv2.setNumThreads(1)


def _train(
    name: str, steps: int, folder: Path, seed: int, shards: list[Path], photos: Path | None, threads: int, improve: bool
) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # denormal floats are slow
    assets = Assets.load(shards, photos)
    train(CONFIGS[name], assets, folder, seed, steps, FLOAT_MODELS if improve else None)
    trainer = Trainer(CONFIGS[name], seed)
    samples = (trainer.make_batch(assets, step)[0].numpy() for step in range(4))
    quantise(folder / f"{name}.onnx", folder / f"{name}-int8.onnx", chain.from_iterable(samples))


def rebuild(
    folder: Path,
    photos: Path | None,
    into: Path,
    improve: bool,
    seed: int,
    dice: int,
    reader_steps: int,
    closeup_steps: int,
    finder_steps: int,
    stacks_steps: int,
    threads: int,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    into.mkdir(parents=True, exist_ok=True)
    asked = {"reader": reader_steps, "closeup": closeup_steps, "finder": finder_steps, "stacks": stacks_steps}
    steps = {name: count for name, count in asked.items() if count}
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_WAIT_POLICY="PASSIVE")
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_one_thread) as workers:
        render, shards = partial(render_shard, folder, photos, seed, dice=min(dice, SHARD_DICE)), []
        for shard in workers.map(render, range(-(-dice // SHARD_DICE))):
            shards.append(shard)
            print(f"dice {min(dice, len(shards) * SHARD_DICE)}/{dice}", flush=True)
        train_one = partial(
            _train, folder=folder, seed=seed, shards=shards, photos=photos, threads=threads, improve=improve
        )
        list(workers.map(train_one, steps, steps.values()))
    for name in steps:
        print(f"wrote {shutil.copy(folder / f'{name}-int8.onnx', into / f'{name}.onnx')}")
        if into.resolve() == MODELS.resolve():
            print(f"wrote {shutil.copy(folder / f'{name}.onnx', FLOAT_MODELS)}")
