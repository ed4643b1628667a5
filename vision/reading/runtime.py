"""Runs a bundled ONNX model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from vision.arrays import Array
from vision.errors import VisionError

MODELS = Path(__file__).parents[1] / "models"
_LARGE = 2_000_000  # bytes of input
_BATCH = 16


class Network:
    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        self._release_memory = onnxruntime.RunOptions()
        self._release_memory.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise VisionError(f"{path}: the model cannot be loaded; install dicetray again") from error

    def __call__(self, pictures: Array) -> Array:
        # Memory is kept from one frame to the next, which is quicker, but not that of a huge photo.
        options = self._release_memory if pictures.size > _LARGE else None
        return np.asarray(self._session.run(None, {"pictures": pictures}, options)[0])

    def in_batches(self, crops: Sequence[Array]) -> Array:
        """A row for each crop. Small batches bound the memory."""
        return np.concatenate([self(np.array(crops[start : start + _BATCH])) for start in range(0, len(crops), _BATCH)])
