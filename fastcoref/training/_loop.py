"""The loop that trains a network. Stopped at any time and run again, it ends with the same weights."""

import pickle
import time
from collections.abc import Callable, Sequence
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


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.checkpoint")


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

    def run(self, groups: Sequence[Group], loss_at: Callable[[int], Tensor]) -> None:
        """AdamW. A step's random numbers depend only on the seed and its number."""
        weights = [own for group in groups for own in group.weights]
        optimiser = torch.optim.AdamW(
            [{"params": group.weights, "weight_decay": group.weight_decay} for group in groups],
            betas=(0.9, 0.98),
            eps=1e-7,
            fused=True,
        )
        run, due = [*self.settings, self.seed, self.n_steps, [group.rate for group in groups]], 0.0
        for step in range(self._resume(run, weights, optimiser), self.n_steps):
            for group, own in zip(groups, optimiser.param_groups, strict=True):
                done = (step - group.first_step + 0.5) / max(1, self.n_steps - group.first_step)
                own["lr"] = group.rate * max(0.0, min(done / WARM_UP, (1 - done) / (1 - WARM_UP)))
            torch.manual_seed(int(np.random.default_rng([self.seed, step]).integers(1 << 62)))
            optimiser.zero_grad()
            loss = loss_at(step)
            loss.backward()
            nn.utils.clip_grad_norm_(weights, self.largest_gradient, error_if_nonfinite=True)
            optimiser.step()
            if time.monotonic() >= due:
                state = {
                    "run": run,
                    "step": step + 1,
                    "weights": weights,
                    "optimiser": optimiser.state_dict(),
                }
                with atomic_write(self.checkpoint) as file:
                    torch.save(state, file)
                due = time.monotonic() + SECONDS_BETWEEN_CHECKPOINTS
            self.watch(step + 1, self.n_steps, loss.item())

    def _resume(self, run: list[object], weights: Sequence[Tensor], optimiser: torch.optim.Optimizer) -> int:
        if not self.checkpoint.exists():
            return 0
        try:
            saved = torch.load(self.checkpoint, weights[0].device, weights_only=True)
            is_ours = saved["run"] == run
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
        optimiser.load_state_dict(saved["optimiser"])
        return int(saved["step"])
