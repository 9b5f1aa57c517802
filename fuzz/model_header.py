"""A model file's header: a line for our record, whose checksum is made to fit, and one for the arrays."""

import json
import random
from contextlib import suppress

import numpy as np

import fastcoref
from fastcoref._store.migrations import FORMAT_VERSION
from fastcoref._store.model_file import _checksum, _write_file
from fuzz._common import Choices, edited, scratch_folder

ARRAYS = {"pairs": np.arange(6, dtype="<i2").reshape(3, 2)}
ENTRIES = b'"pairs":{"dtype":"I16","shape":[3,2],"data_offsets":[0,12]}}'
COMMON = {"front.keys": np.arange(2, dtype="<u8")}
RECORD = {
    "format_version": FORMAT_VERSION,
    "metadata": {"design": {"singletons": False}},
    "common": {"file": "common", "checksum": _checksum(COMMON, {"format_version": FORMAT_VERSION})},
}
HEADER = json.dumps(RECORD).encode() + b"\n" + ENTRIES


def check(data: bytes) -> None:
    """An input is a header, or else edits to ours."""
    content = data if data.startswith(b"{") else edited(HEADER, Choices(data))
    line, _, entries = content.partition(b"\n")
    record = line.decode("latin-1")
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        fields = json.loads(record)
        record = json.dumps(fields | {"checksum": _checksum(ARRAYS, fields)})
    header = b'{"__metadata__":{"fastcoref":' + json.dumps(record).encode() + b"}," + entries
    with scratch_folder() as folder:
        _write_file(folder / "common", COMMON, {})
        (folder / "model").write_bytes(len(header).to_bytes(8, "little") + header + ARRAYS["pairs"].tobytes())
        with suppress(fastcoref.ModelError):
            fastcoref.load(folder / "model")
            raise AssertionError("a model that lacks most of its arrays was loaded")


def seeds() -> list[bytes]:
    chance = random.Random(0)
    return [HEADER, *(chance.randbytes(5) for _ in range(40))]
