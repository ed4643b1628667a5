"""Rebuilds both models from a seed. Run again, it resumes."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer

from vision.errors import VisionError
from vision.training.bank import SHARD, render_shard, shard_path
from vision.training.course import COURSES, train
from vision.training.stock import Stock


def _one_thread() -> None:
    cv2.setNumThreads(1)


def _train(name: str, steps: int, folder: Path, seed: int, shards: int, photos: Path | None, threads: int) -> None:
    torch.set_num_threads(threads)
    paths = [shard_path(folder, number) for number in range(shards)]
    stock = Stock.gather(np.random.default_rng(seed), paths, photos, surfaces=30 * shards)
    train(COURSES[name], stock, folder, seed, steps)


def rebuild(
    folder: Annotated[Path, typer.Option(help="Holds the renders and checkpoints.")] = Path("training-run"),
    photos: Annotated[Path | None, typer.Option(help="Labelled real photos to mix in: a folder with photos.jsonl.")] = None,
    into: Annotated[Path, typer.Option(help="Where the finished models go.")] = Path("vision/models"),
    seed: int = 1,
    dice: Annotated[int, typer.Option(min=1, help="How many dice to render.")] = 120_000,
    reader_steps: Annotated[int, typer.Option(min=0)] = 15_500,
    finder_steps: Annotated[int, typer.Option(min=0)] = 20_000,
    threads: Annotated[int, typer.Option(min=1, help="For each network. The two train side by side.")] = 1,
) -> None:
    """Render dice, then train the finder and the face reader on them."""
    if photos and not (photos / "photos.jsonl").is_file():
        raise typer.BadParameter(f"{photos} has no photos.jsonl", param_hint="--photos")
    folder.mkdir(parents=True, exist_ok=True)
    into.mkdir(parents=True, exist_ok=True)
    shards = -(-dice // SHARD)
    steps = {name: count for name, count in (("reader", reader_steps), ("finder", finder_steps)) if count}
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_WAIT_POLICY="PASSIVE")
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_one_thread) as workers:
        try:
            rendering = workers.map(partial(render_shard, folder, seed, count=min(dice, SHARD)), range(shards))
            for done, _ in enumerate(rendering, 1):
                print(f"dice {min(dice, done * SHARD)}/{dice}", flush=True)
            list(workers.map(partial(_train, folder=folder, seed=seed, shards=shards, photos=photos, threads=threads), steps, steps.values()))
        except (VisionError, FileNotFoundError) as error:
            typer.echo(error, err=True)
            raise typer.Exit(2) from None
    for name in steps:
        print(f"wrote {shutil.copy(folder / f'{name}.onnx', into)}")
