"""Runs a fuzz target under Atheris, or replays the inputs that a run has saved."""

import argparse
import hashlib
import importlib
import os
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from fuzz import TARGETS

MAX_INPUT_BYTES = 8192
HANG_SECONDS = 30


def raising_ignored_errors(check: Callable[[bytes], None]) -> Callable[[bytes], None]:
    """A failed bounds check in a `noexcept` kernel is only printed, unless this hook catches it."""
    ignored: list[str] = []
    sys.unraisablehook = lambda report: ignored.append(f"{report.exc_value!r} in {report.object}")

    def strict_check(data: bytes) -> None:
        ignored.clear()
        check(data)
        assert not ignored, ignored[0]

    return strict_check


def fuzz(name: str, folder: Path, seconds: int, inputs: int) -> None:
    """libFuzzer saves an input that crashes or hangs, and ends the process. Exceptions let the run go on."""
    import atheris  # type: ignore[import-untyped]

    with atheris.instrument_imports(include=["fastcoref", "fuzz"]):
        target = importlib.import_module(f"fuzz.{name}")
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in target.seeds():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    check = raising_ignored_errors(target.check)
    kinds: set[object] = set()
    deadline, executions = time.monotonic() + seconds, 0

    def check_and_save(data: bytes) -> None:
        nonlocal executions
        if (
            time.monotonic() > deadline or executions >= inputs
        ):  # at its own limits, libFuzzer always ends with status 0
            print(f"{name}: {executions} executions, {len(kinds)} kinds of fault", flush=True)
            os._exit(1 if kinds else 0)
        executions += 1
        try:
            check(data)
        except Exception as error:
            places = traceback.extract_tb(error.__traceback__)[-2:]
            kind = type(error), *((place.filename, place.lineno) for place in places)
            if kind not in kinds:
                kinds.add(kind)
                path = folder / f"fault-{hashlib.sha1(data).hexdigest()}"
                path.write_bytes(data)
                print(f"FAULT, saved as {path}\n{traceback.format_exc()}", file=sys.stderr)

    flags = {
        "max_len": MAX_INPUT_BYTES,
        "timeout": HANG_SECONDS,
        "rss_limit_mb": 4096,
        "artifact_prefix": f"{folder}/",
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, check_and_save)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("inputs", nargs="*", type=Path, help="saved inputs to replay, instead of fuzzing")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument(
        "--inputs", dest="n_inputs", type=int, default=200_000, help="stop sooner, after so many"
    )
    options = parser.parse_args()
    if not options.inputs:
        fuzz(options.target, Path("build", "fuzz", options.target), options.seconds, options.n_inputs)
    check = raising_ignored_errors(importlib.import_module(f"fuzz.{options.target}").check)
    for path in options.inputs:
        check(path.read_bytes())


if __name__ == "__main__":
    main()
