"""The model file: safetensors arrays, and one metadata key that holds our record as sorted JSON.

The record has the format version, the caller's metadata and a checksum of everything else. A model whose
front end is stored apart also names that common file and its checksum.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors.numpy

from fastcoref._util.arrays import Array, Arrays
from fastcoref._util.atomic import atomic_write
from fastcoref.errors import ModelError, UsageError

FORMAT_VERSION = 1
SHIPPED_MODELS = ("ontogum", "gum")
SHIPPED_FOLDER = Path(__file__).parents[1] / "models"
SHIPPED_COMMON = SHIPPED_FOLDER / "common.safetensors"

_KEY = "fastcoref"  # the only one, since safetensors writes several in random order
_COMMON_PREFIX = "front."
_LENGTH_BYTES = 8
_HEADER_START = b'{"__metadata__":{"fastcoref":'
_DTYPES = {"BOOL": "?"} | {
    f"{kind.upper()}{8 * size}": f"<{kind}{size}" for kind in "iuf" for size in (1, 2, 4, 8)
}
_COPY_AGAIN = "Copy the file again, or train the model anew."

PathLike = str | os.PathLike[str]
_Record = dict[str, Any]


def model_path(model: PathLike) -> Path:
    """The file of a shipped model, given its name. Anything else is a path."""
    if not isinstance(model, str | os.PathLike):
        raise UsageError(f"A model is a name or a path, not {type(model).__name__}.")
    return SHIPPED_FOLDER / f"{model}.safetensors" if model in SHIPPED_MODELS else Path(model)


def write_model(
    path: PathLike, arrays: Arrays, metadata: Mapping[str, Any], *, common: PathLike | None = None
) -> None:
    """Write a model atomically. With `common`, the front end goes to that file, in the same folder."""
    try:
        record: _Record = {"metadata": json.loads(json.dumps(dict(metadata), allow_nan=False))}
    except (TypeError, ValueError) as error:
        raise UsageError(f"A model's metadata must be plain JSON ({error}).") from None
    if common is not None:
        path, common = Path(path), Path(common)
        if common.parent.resolve() != path.parent.resolve() or common.name == path.name:
            raise UsageError(f"The common file {common} must be another file in the folder of {path}.")
        shared = {name: array for name, array in arrays.items() if name.startswith(_COMMON_PREFIX)}
        arrays = {name: array for name, array in arrays.items() if name not in shared}
        record["common"] = {"file": common.name, "checksum": _write_file(common, shared, {})}
    _write_file(path, arrays, record)


def read_model(path: PathLike) -> tuple[dict[str, Array], dict[str, Any]]:
    """The verified arrays and metadata of a model, given its path or a shipped model's name."""
    path = model_path(path)
    arrays, record = _read_file(path, _advice_if_missing(path))
    if not isinstance(record.get("metadata"), dict):
        raise ModelError(f"{path} holds only the part that several models share. Load one of those models.")
    if "common" in record:
        arrays |= _read_common(path, record["common"])
    return arrays, record["metadata"]


def _advice_if_missing(path: Path) -> str:
    if path.parent == SHIPPED_FOLDER:
        return "The installation is incomplete: install the package again."
    return f"Give the path of a model file, or the name of a shipped model: {', '.join(SHIPPED_MODELS)}."


def _read_common(path: Path, reference: Any) -> dict[str, Array]:
    try:
        common, checksum = path.with_name(reference["file"]), reference["checksum"]
    except (KeyError, TypeError, ValueError):
        raise _damaged(path, "it does not name its common file properly") from None
    if not os.path.exists(common):  # unlike Path.exists, it does not raise for a name that is too long
        common = path.resolve().with_name(common.name)  # the model may be a link into another folder
    arrays, record = _read_file(common, f"It holds the front end of {path.name}: keep the two together.")
    if record["checksum"] != checksum:
        raise ModelError(f"{path} was trained with a different {common.name}. Copy the two files together.")
    return arrays


def _write_file(path: PathLike, arrays: Arrays, record: _Record) -> str:
    # safetensors copies an array's memory as it lies, whatever its strides.
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    record = record | {"format_version": FORMAT_VERSION}
    checksum = _checksum(contiguous, record)
    content = safetensors.numpy.save(contiguous, {_KEY: _sorted_json(record | {"checksum": checksum})})
    with atomic_write(path) as stream:
        stream.write(content)
    return checksum


def _read_file(path: Path, advice_if_missing: str) -> tuple[dict[str, Array], _Record]:
    try:
        with open(path, "rb", buffering=0) as stream:
            record, entries = _read_header(stream, path)
            data = np.fromfile(stream, np.uint8)
    except FileNotFoundError:
        raise ModelError(f"The model file {path} does not exist. {advice_if_missing}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ModelError(f"The model file {path} cannot be read: {cause}. {advice_if_missing}") from None
    try:
        arrays = {name: _view(data, entry) for name, entry in entries.items()}
        described = sum(end - start for start, end in (entry["data_offsets"] for entry in entries.values()))
    except (LookupError, TypeError, ValueError):
        raise _damaged(path, "its header does not describe its arrays") from None
    if described != len(data):
        raise _damaged(path, "it holds bytes that belong to no array")
    if record.get("checksum") != _checksum(arrays, record):
        raise _damaged(path, "its checksum does not match its content")
    return arrays, record


def _view(data: Array, entry: dict[str, Any]) -> Array:
    """An array in place. The safetensors reader would copy it again, which takes longer than the checksum."""
    start, end = entry["data_offsets"]
    return data[start:end].view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])


def _read_header(stream: BinaryIO, path: Path) -> tuple[_Record, dict[str, Any]]:
    """Our record and each array's entry. The header alone tells foreign, newer and truncated files apart."""
    size = os.fstat(stream.fileno()).st_size
    header_size = int.from_bytes(stream.read(_LENGTH_BYTES), "little")
    start = stream.read(len(_HEADER_START))
    if not _HEADER_START.startswith(start):
        raise ModelError(f"{path} is not a fastcoref model. Give a file that `fastcoref train` wrote.")
    if size < _LENGTH_BYTES + max(header_size, len(_HEADER_START)):
        raise _truncated(path, size)
    stream.seek(_LENGTH_BYTES)
    try:
        header = json.loads(stream.read(header_size))
        record: _Record = json.loads(header.pop("__metadata__")[_KEY])
        if record["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{path} has the newer format {record['format_version']}, and this release reads format "
                f"{FORMAT_VERSION}. Upgrade fastcoref-native."
            )
        data_size = max((entry["data_offsets"][1] for entry in header.values()), default=0)
        if size < _LENGTH_BYTES + header_size + data_size:
            raise _truncated(path, size)
    except (LookupError, RecursionError, TypeError, ValueError):
        raise _damaged(path, "its header is unreadable") from None
    return record, header


def _checksum(arrays: Arrays, record: _Record) -> str:
    covered = {key: value for key, value in record.items() if key != "checksum"}
    digest = hashlib.sha256(_sorted_json(covered).encode())
    for name, array in sorted(arrays.items()):
        stored = array.astype(array.dtype.newbyteorder("<"), copy=False)
        digest.update(_sorted_json([name, stored.dtype.str, stored.shape]).encode())
        digest.update(stored.data)
    return digest.hexdigest()


def _sorted_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _truncated(path: Path, size: int) -> ModelError:
    return ModelError(f"The model file {path} is truncated: it ends after {size:,} bytes. {_COPY_AGAIN}")


def _damaged(path: Path, problem: str) -> ModelError:
    return ModelError(f"The model file {path} is damaged: {problem}. {_COPY_AGAIN}")
