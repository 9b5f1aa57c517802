"""What needs the extra `train` asks for it before any other work."""

from importlib.util import find_spec

from fastcoref.errors import UsageError


def require_extra(job: str, *modules: str) -> None:
    if missing := [name for name in ("torch", "pyarrow", *modules) if find_spec(name) is None]:
        raise UsageError(
            f"{job} needs {' and '.join(missing)}. "
            'Install the extra "train": run `pip install ".[train]"` in fastcoref\'s folder.'
        )
