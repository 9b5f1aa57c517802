"""Joining a Ray cluster, or starting one that contacts nothing but this machine."""

import logging
import os
import secrets
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastcoref.errors import FastcorefError, UsageError

# With "0" Ray takes the loopback address, instead of finding its own by a route to a public name server.
# Despite its name it holds on every system. Ray reads it on import.
_MANY_MACHINES = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
_TOKEN = secrets.token_hex(32)  # one for the process, because Ray keeps the first that it reads


def import_ray() -> Any:
    # Under `uv run`, Ray would upload the working folder, corpus and all. It reads this on import.
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
    try:
        import ray
    except ImportError:
        raise UsageError(
            "--engine ray needs Ray, and so Python 3.14 or earlier: "
            'run pip install ".[ray]" in the folder of fastcoref\'s source'
        ) from None
    return ray


def is_connected() -> bool:
    """Whether the program that runs the command has joined a cluster itself. It must not import Ray."""
    ray = sys.modules.get("ray")
    return ray is not None and bool(ray.is_initialized())


@contextmanager
def joined_cluster(address: str) -> Iterator[None]:
    ray = import_ray()
    try:
        ray.init(address, **_QUIET)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise FastcorefError(f"cannot join the Ray cluster at {address}; check --address ({error})") from None
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def local_cluster(cores: int) -> Iterator[None]:
    if sys.modules.get("ray") and os.environ.get(_MANY_MACHINES) != "0":
        raise UsageError("Ray is already imported, so it cannot be kept to this machine; give --address")
    os.environ[_MANY_MACHINES] = "0"
    with tempfile.TemporaryDirectory(prefix="fastcoref-ray-") as home:
        # Even with usage statistics and the dashboard off, Ray asks the clouds' metadata services where it
        # runs, unless the home folder holds a cluster configuration.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        _write_token(Path(home, ".ray", "auth_token"))
        settings = {
            "HOME": home,
            "USERPROFILE": home,
            "PYTHONUSERBASE": site.getuserbase(),  # the workers still need what `pip install --user` gave
            "RAY_USAGE_STATS_ENABLED": "0",
        }
        with _environment(settings):
            ray = import_ray()
            try:
                ray.init(
                    "local",
                    num_cpus=cores,
                    num_gpus=0,
                    resources={"TPU": 0},  # Ray asks a metadata service about any that it finds
                    include_dashboard=False,
                    **_QUIET,
                )
            except (OSError, RuntimeError, ValueError) as error:
                raise FastcorefError(f"cannot start Ray; --engine local needs none ({error})") from None
            try:
                yield
            finally:
                ray.shutdown()


def _write_token(path: Path) -> None:
    """Ray would make a token of its own, and announce it."""
    path.parent.mkdir(0o700)
    path.touch(0o600)
    path.write_text(_TOKEN)


@contextmanager
def _environment(settings: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in settings}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
