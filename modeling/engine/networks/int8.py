"""Linear layers that multiply in 8-bit integers, for processors with VNNI instructions."""

import torch
from torch import nn

LARGEST = 127


def _quantise(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scale = rows.abs().amax(dim=1, keepdim=True).float().clamp(min=1e-8) / LARGEST
    return (rows / scale).round_().to(torch.int8), scale


class Int8Linear(nn.Module):
    """Scales each token and each output on its own, so a batch's other rows have no effect."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scale = _quantise(linear.weight.detach().float())
        self.integers, self.scale = weight.T.contiguous(), scale.T
        self.bias = 0 if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scale = _quantise(inputs.flatten(end_dim=-2))
        product = (torch._int_mm(rows, self.integers) * scale).mul_(self.scale).add_(self.bias)
        return product.to(inputs.dtype).unflatten(0, inputs.shape[:-1])


def convert(network: nn.Module) -> None:
    """Replace every linear layer."""
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
