"""A few steps only: enough to show that the command's parts fit, and that resuming changes nothing."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

from vision.reading.model_spec import READER_FACES, Face
from vision.reading.runtime import MODELS, Network
from vision.training.assets import Assets
from vision.training.crops import random_crop
from vision.training.fonts import installed_fonts
from vision.training.onnx_to_torch import load_weights
from vision.training.photos import LabelledDie, Photo
from vision.training.quantise import quantise
from vision.training.rebuild import FLOAT_MODELS
from vision.training.shards import render_shard
from vision.training.train import CONFIGS, Trainer, train


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    try:
        installed_fonts()
    except FileNotFoundError as error:
        pytest.skip(str(error))
    return Assets.load([render_shard(tmp_path_factory.mktemp("shards"), None, seed=1, number=0, dice=60)], None)


def answers_taught_by(assets, die):
    """The answers that the face reader may give for a photo of this one die."""
    with_photo = replace(assets, photos=[Photo(np.full((100, 100, 3), 90, np.uint8), [die])])
    rng = np.random.default_rng(1)
    examples = [random_crop(rng, with_photo) for _ in range(100)]
    return {READER_FACES[n] for example in examples if example.any_of for n in np.flatnonzero(example.chances)}


def test_a_photo_teaches_pips_but_only_the_shape_of_a_die_with_numerals(assets):
    assert answers_taught_by(assets, LabelledDie(50, 50, 60, 6, 4, pips=True)) == {Face(6, 4, pips=True)}
    assert answers_taught_by(assets, LabelledDie(50, 50, 60, 8, 4)) == {Face(8, value) for value in range(1, 9)}
    assert answers_taught_by(assets, LabelledDie(50, 50, 60, 20, 4)) == {Face(20, None)}
    assert answers_taught_by(assets, LabelledDie(50, 50, 60, 8, None)) == set()


@pytest.mark.parametrize("name", CONFIGS)
def test_a_resumed_run_gives_the_same_model(assets, tmp_path, name):
    config = replace(CONFIGS[name], batch=4)
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    whole.mkdir()
    resumed.mkdir()
    train(config, assets, whole, seed=1, steps=3)
    stopped = Trainer(config, seed=1)
    stopped.train_step(stopped.make_batch(assets, 0), steps=3)
    stopped.save(resumed / f"{name}.pt")
    train(config, assets, resumed, seed=1, steps=3)
    pictures = stopped.make_batch(assets, 9)[0].numpy()[:1]
    a, b = (Network(folder / f"{name}.onnx")(pictures) for folder in (whole, resumed))
    assert a.any()
    assert np.array_equal(a, b)


@pytest.mark.parametrize("name", CONFIGS)
def test_a_run_that_improves_a_model_begins_exactly_where_it_ended(assets, name):
    trainer = Trainer(replace(CONFIGS[name], batch=4), seed=1)
    load_weights(trainer.network, FLOAT_MODELS / f"{name}.onnx", trainer.make_batch(assets, 0)[0])
    pictures = trainer.make_batch(assets, 1)[0][:1]
    loaded = trainer.network.eval()(pictures).detach().numpy()
    assert loaded == pytest.approx(Network(FLOAT_MODELS / f"{name}.onnx")(pictures.numpy()), abs=1e-3)


@pytest.mark.parametrize("name", CONFIGS)
def test_a_model_in_integers_answers_as_its_float_model_does(assets, tmp_path, name):
    pictures = Trainer(replace(CONFIGS[name], batch=24), seed=1).make_batch(assets, 0)[0].numpy()
    quantise(FLOAT_MODELS / f"{name}.onnx", tmp_path / "made.onnx", pictures)
    float_model, *rounded = (
        np.ravel([network(picture[None]) for picture in pictures])
        for network in map(Network, (FLOAT_MODELS / f"{name}.onnx", tmp_path / "made.onnx", MODELS / f"{name}.onnx"))
    )
    assert all(np.corrcoef(float_model, answers)[0, 1] > 0.99 for answers in rounded)
