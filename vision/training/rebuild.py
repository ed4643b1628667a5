"""Rebuilds both models from a seed. Run again, it resumes."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch

from vision.training.bank import SHARD, render_shard, shard_path
from vision.training.course import COURSES, train
from vision.training.stock import Stock


def _one_thread() -> None:
    cv2.setNumThreads(1)


def _train(
    name: str, steps: int, folder: Path, seed: int, shards: int, photos: Path | None, threads: int, improve: Path | None
) -> None:
    torch.set_num_threads(threads)
    paths = [shard_path(folder, number) for number in range(shards)]
    stock = Stock.gather(np.random.default_rng(seed), paths, photos, surfaces=30 * shards)
    train(COURSES[name], stock, folder, seed, steps, improve)


def rebuild(
    folder: Path,
    photos: Path | None,
    into: Path,
    improve: Path | None,
    seed: int,
    dice: int,
    reader_steps: int,
    finder_steps: int,
    threads: int,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    into.mkdir(parents=True, exist_ok=True)
    shards = -(-dice // SHARD)
    steps = {name: count for name, count in (("reader", reader_steps), ("finder", finder_steps)) if count}
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_WAIT_POLICY="PASSIVE")
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_one_thread) as workers:
        rendering = workers.map(partial(render_shard, folder, seed, count=min(dice, SHARD)), range(shards))
        for done, _ in enumerate(rendering, 1):
            print(f"dice {min(dice, done * SHARD)}/{dice}", flush=True)
        course = partial(
            _train, folder=folder, seed=seed, shards=shards, photos=photos, threads=threads, improve=improve
        )
        list(workers.map(course, steps, steps.values()))
    for name in steps:
        print(f"wrote {shutil.copy(folder / f'{name}.onnx', into)}")
