"""The device that a network runs on, and the precision of its arithmetic."""

import torch

from tensaku.settings.detection import Plan


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def autocast(plan: Plan, device: torch.device) -> torch.autocast:
    """The BiLSTM's products are too small to gain from bf16."""
    suits = plan.precision == "auto" and plan.method != "bilstm" and _has_bf16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=suits or plan.precision == "bf16")


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # torch has no public test for this, and emulated bf16 is slower than float32.
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
