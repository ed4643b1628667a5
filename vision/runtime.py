"""Runs a bundled ONNX model."""

from pathlib import Path

import numpy as np
import onnxruntime

from vision.arrays import Array
from vision.errors import VisionError

MODELS = Path(__file__).parent / "models"


class Network:
    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # an arena would keep the memory of the largest photo for good
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise VisionError(f"{path}: the model cannot be loaded; install dicetray again") from error

    def __call__(self, pictures: Array) -> Array:
        return np.asarray(self._session.run(None, {"pictures": pictures})[0])
