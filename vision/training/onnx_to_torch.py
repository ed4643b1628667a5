"""Turns a finished ONNX model back into a network that can learn, so that a run need not begin from nothing."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_FILTER_NORM = 1.7  # about where weight decay leaves a filter; the rate of learning is relative to it


@torch.no_grad()
def load_weights(network: nn.Module, model: Path, pictures: Tensor) -> None:
    """Export folded each batch norm into its convolution. `pictures` give the statistics that part them again."""
    graph = onnx.load(model).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    folded = [[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type in ("Conv", "Gemm")]
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    norms = (layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d))
    hooks = []
    for layer, (weight, bias) in zip(layers, folded, strict=True):
        if layer.bias is not None:  # no batch norm follows it
            layer.load_state_dict({"weight": weight, "bias": bias})
            continue
        gain = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _FILTER_NORM
        layer.weight.copy_(weight / gain.view(-1, 1, 1, 1))

        def unfold(norm: nn.BatchNorm2d, given: tuple[Tensor], gain: Tensor = gain, bias: Tensor = bias) -> None:
            norm.running_var, norm.running_mean = torch.var_mean(given[0], dim=(0, 2, 3))
            norm.weight.copy_(gain * (norm.running_var + norm.eps).sqrt())
            norm.bias.copy_(bias + gain * norm.running_mean)

        hooks.append(next(norms).register_forward_pre_hook(unfold))
    network.eval()(pictures)
    network.train()
    for hook in hooks:
        hook.remove()
