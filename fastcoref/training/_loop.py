"""The loop that trains a network. Stopped at any time and run again, it ends with the same weights."""

import os
import pickle
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fastcoref._util.atomic import atomic_write
from fastcoref.errors import UsageError

WARM_UP = 0.03  # of the steps
SECONDS_BETWEEN_CHECKPOINTS, SECONDS_BETWEEN_REPORTS = 10.0, 30.0

Watch = Callable[[int, int, float], None]  # of the steps done, all the steps, and the last one's loss


class Group(NamedTuple):
    weights: Sequence[nn.Parameter]
    rate: float  # it rises to this, and then falls to nothing
    weight_decay: float
    first_step: int = 0
    muon: bool = False  # in place of AdamW, for matrices


def best_device() -> torch.device:
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # CUDA's products then repeat exactly
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@contextmanager
def memory_errors() -> Iterator[None]:
    """PyTorch has a `RuntimeError` for a lack of memory, and only on CUDA one of its own class."""
    try:
        yield
    except RuntimeError as error:
        if re.search("out of memory|DefaultCPUAllocator", str(error)):
            raise MemoryError(str(error)) from None
        raise


@contextmanager
def _repeatable(device: torch.device) -> Iterator[None]:
    """Otherwise CUDA adds the gradients of `gather` and its like in any order."""
    before = torch.get_deterministic_debug_mode()
    torch.set_deterministic_debug_mode(max(before, int(device.type == "cuda")))  # 1 warns where it cannot
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(before)


def mixed_precision(device: torch.device, *, enabled: bool = True) -> torch.autocast:
    """Products in bfloat16, unless the processor would have to emulate it."""
    is_fast = device.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, torch.bfloat16, enabled and is_fast)


def checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.checkpoint")


def _optimiser(group: Group) -> torch.optim.Optimizer:
    if group.muon:
        return torch.optim.Muon(
            group.weights, weight_decay=group.weight_decay, adjust_lr_fn="match_rms_adamw"
        )
    return torch.optim.AdamW(
        group.weights, betas=(0.9, 0.98), eps=1e-7, weight_decay=group.weight_decay, fused=True
    )


def reporter(progress: Callable[[str], None]) -> Watch:
    losses: list[float] = []
    due = None

    def watch(step: int, n_steps: int, loss: float) -> None:
        nonlocal due
        losses.append(loss)
        if due is None and step > 1:
            progress(f"going on from the checkpoint, after step {step - 1:,}")
        if due is None or time.monotonic() >= due or step == n_steps:
            progress(f"step {step:,} of {n_steps:,}: loss {np.mean(losses):.4f}")
            losses.clear()
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS

    return watch


class Loop(NamedTuple):
    checkpoint: Path
    settings: Sequence[object]  # plain values, which a checkpoint must share
    seed: int
    largest_gradient: float
    watch: Watch
    n_steps: int

    @memory_errors()
    def run(self, groups: Sequence[Group], loss_at: Callable[[int], Tensor]) -> None:
        """A step's random numbers depend only on the seed and its number."""
        weights = [own for group in groups for own in group.weights]
        optimisers = list(map(_optimiser, groups))
        run, due = [*self.settings, self.seed, self.n_steps, [group.rate for group in groups]], 0.0
        for step in range(self._resume(run, weights, optimisers), self.n_steps):
            for group, own in zip(groups, optimisers, strict=True):
                done = (step - group.first_step + 0.5) / max(1, self.n_steps - group.first_step)
                own.param_groups[0]["lr"] = group.rate * max(
                    0.0, min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                )
                own.zero_grad()
            torch.manual_seed(int(np.random.default_rng([self.seed, step]).integers(1 << 62)))
            with _repeatable(weights[0].device):
                loss = loss_at(step)
                loss.backward()
            nn.utils.clip_grad_norm_(weights, self.largest_gradient, error_if_nonfinite=True)
            for own in optimisers:
                own.step()
            if time.monotonic() >= due:
                state = {
                    "run": run,
                    "step": step + 1,
                    "weights": weights,
                    "optimisers": [own.state_dict() for own in optimisers],
                }
                with atomic_write(self.checkpoint) as file:
                    torch.save(state, file)
                due = time.monotonic() + SECONDS_BETWEEN_CHECKPOINTS
            self.watch(step + 1, self.n_steps, loss.item())

    def _resume(
        self, run: list[object], weights: Sequence[Tensor], optimisers: Sequence[torch.optim.Optimizer]
    ) -> int:
        if not self.checkpoint.exists():
            return 0
        try:
            saved = torch.load(self.checkpoint, weights[0].device, weights_only=True)
            is_ours = saved["run"] == run and "optimisers" in saved
        except (EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError, pickle.UnpicklingError):
            raise UsageError(
                f"{self.checkpoint} is not a checkpoint that can be read. Move it away."
            ) from None
        if not is_ours:
            raise UsageError(
                f"{self.checkpoint} belongs to a run with other settings or texts. Use those, or remove it."
            )
        for own, value in zip(weights, saved["weights"], strict=True):
            own.data.copy_(value)
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        return int(saved["step"])
