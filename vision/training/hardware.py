"""What this machine trains on."""

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
FAST_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE == "cuda"
    else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
)
torch.backends.cudnn.benchmark = True
