"""The model file: safetensors arrays, and one metadata key that holds our record as sorted JSON.

The record has the format version, the caller's metadata and a checksum of everything else. A model whose
front end or encoder is stored apart also names that file and its checksum.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy

from fastcoref._store.migrations import FORMAT_VERSION, Content, migrated, require_readable
from fastcoref._util.arrays import Array, Arrays
from fastcoref._util.atomic import atomic_write
from fastcoref.errors import ModelError, UsageError

SHIPPED_MODELS = (
    "ontogum",
    "gum",
    "ontogum-small",
    "gum-small",
    "ontogum-large",
    "gum-large",
    "ontogum-sparse",
    "gum-sparse",
)
DEFAULT_MODEL = SHIPPED_MODELS[0]
SHIPPED_FOLDER = Path(__file__).parents[1] / "models"

_KEY = "fastcoref"  # the only one, since safetensors writes several in random order
_SHARED_PARTS = {"common": "front.", "encoder": "encoder."}  # with the start of their arrays' names
_USUAL_START = b'{"__metadata__":{"fastcoref":'  # of the header, after its length
_LENGTH_BYTES = 8
_HEADER_BYTES = 1 << 16
_COPY_AGAIN = "Copy the file again, or train the model anew."

PathLike = str | os.PathLike[str]
_Model = TypeVar("_Model", bound=PathLike)
_Record = dict[str, Any]


def model_path(model: PathLike) -> Path:
    """The file of a shipped model, given its name. Anything else is a path."""
    if not isinstance(model, str | os.PathLike):
        raise UsageError(f"A model is a name or a path, not {type(model).__name__}.")
    return SHIPPED_FOLDER / f"{model}.safetensors" if model in SHIPPED_MODELS else Path(model)


def sparse_twin(model: _Model) -> _Model | str:
    """The shipped sparse model of a shipped model's scheme. Any other model is its own."""
    return f"{os.fspath(model).partition('-')[0]}-sparse" if model in SHIPPED_MODELS else model


def model_files(model: PathLike) -> list[Path]:
    """Its own file and the shared ones that it names. Of a file that cannot be read, only itself."""
    path = model_path(model)
    try:
        with safetensors.safe_open(path, "numpy") as file:
            record = json.loads(file.metadata()[_KEY])
        return [path, *(_beside(path, record[part]["file"]) for part in _SHARED_PARTS if part in record)]
    except (LookupError, OSError, RecursionError, TypeError, ValueError, safetensors.SafetensorError):
        return [path]


def _beside(path: Path, name: str) -> Path:
    # Unlike Path.exists, this does not raise for a name that is too long.
    if os.path.exists(path.with_name(name)):
        return path.with_name(name)
    return path.resolve().with_name(name)  # the model may be a link into another folder


def write_model(path: PathLike, arrays: Arrays, metadata: Mapping[str, Any], **shared: PathLike) -> None:
    """Write a model atomically. `common=` and `encoder=` name files in the same folder for those parts."""
    try:
        record: _Record = {"metadata": json.loads(json.dumps(dict(metadata), allow_nan=False))}
    except (TypeError, ValueError) as error:
        raise UsageError(f"A model's metadata must be plain JSON ({error}).") from None
    for part, file in shared.items():
        path, file = Path(path), Path(file)
        if file.parent.resolve() != path.parent.resolve() or file.name == path.name:
            raise UsageError(f"The shared file {file} must be another file in the folder of {path}.")
        own = {name: array for name, array in arrays.items() if name.startswith(_SHARED_PARTS[part])}
        arrays = {name: array for name, array in arrays.items() if name not in own}
        record[part] = {"file": file.name, "checksum": _write_shared(file, own)}
    _write_file(path, arrays, record)


def _write_shared(path: Path, arrays: Arrays) -> str:
    """A file that has these arrays already stays as it is, since other models name its checksum."""
    with suppress(ModelError):
        _, record = _read_file(path, "")
        if record["checksum"] == _checksum(_contiguous(arrays), record):
            return str(record["checksum"])
    return _write_file(path, arrays, {})


def _contiguous(arrays: Arrays) -> dict[str, Array]:
    # safetensors copies an array's memory as it lies, whatever its strides.
    return {name: np.asarray(array, order="C") for name, array in arrays.items()}


def read_model(path: PathLike) -> Content:
    """The verified arrays and metadata of a model, given its path or a shipped model's name."""
    path = model_path(path)
    arrays, record = _read_file(path, _advice_if_missing(path))
    if not isinstance(record.get("metadata"), dict):
        raise ModelError(f"{path} holds only the part that several models share. Load one of those models.")
    for part in _SHARED_PARTS.keys() & record.keys():
        arrays |= _read_shared(path, record[part])
    return migrated(arrays, record["metadata"], record["format_version"], path)


def _advice_if_missing(path: Path) -> str:
    if path.parent == SHIPPED_FOLDER:
        return "The installation is incomplete: install the package again."
    return f"Give the path of a model file, or the name of a shipped model: {', '.join(SHIPPED_MODELS)}."


def _read_shared(path: Path, reference: Any) -> dict[str, Array]:
    try:
        shared, checksum = _beside(path, reference["file"]), reference["checksum"]
    except (KeyError, TypeError, ValueError):
        raise _damaged(path, "it does not name a shared file properly") from None
    arrays, record = _read_file(shared, f"It holds a part of {path.name}: keep the two together.")
    if record["checksum"] != checksum:
        raise ModelError(f"{path} was trained with a different {shared.name}. Copy the two files together.")
    return arrays


def _write_file(path: PathLike, arrays: Arrays, record: _Record) -> str:
    contiguous = _contiguous(arrays)
    record = record | {"format_version": FORMAT_VERSION}
    checksum = _checksum(contiguous, record)
    content = safetensors.numpy.save(contiguous, {_KEY: _sorted_json(record | {"checksum": checksum})})
    with atomic_write(path) as stream:
        stream.write(content)
    return checksum


def _read_file(path: Path, advice_if_missing: str) -> tuple[dict[str, Array], _Record]:
    try:
        with open(path, "rb") as stream:  # for the system's own error, which safetensors drops
            head = stream.read(_HEADER_BYTES)
    except FileNotFoundError:
        raise ModelError(f"The model file {path} does not exist. {advice_if_missing}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ModelError(f"The model file {path} cannot be read: {cause}. {advice_if_missing}") from None
    try:
        with safetensors.safe_open(path, "numpy") as file:
            record = _read_record(file.metadata() or {}, path)
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
    except (AttributeError, OSError, TypeError, safetensors.SafetensorError) as error:
        if f'"{_KEY}":'.encode() in head or _USUAL_START.startswith(head[_LENGTH_BYTES:]):
            raise ModelError(
                f"The model file {path} is truncated or damaged ({error}). {_COPY_AGAIN}"
            ) from None
        raise _foreign(path) from None
    if record.get("checksum") != _checksum(arrays, record):
        raise _damaged(path, "its checksum does not match its content")
    return arrays, record


def _read_record(metadata: Mapping[str, str], path: Path) -> _Record:
    if _KEY not in metadata:
        raise _foreign(path)
    try:
        record: _Record = json.loads(metadata[_KEY])
        version = record["format_version"]
    except (LookupError, RecursionError, TypeError, ValueError):
        raise _damaged(path, "its header is unreadable") from None
    require_readable(version, path)  # before the checksum, which a newer format may work out otherwise
    return record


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


def _foreign(path: Path) -> ModelError:
    return ModelError(f"{path} is not a fastcoref model. Give a file that `fastcoref train` wrote.")


def _damaged(path: Path, problem: str) -> ModelError:
    return ModelError(f"The model file {path} is damaged: {problem}. {_COPY_AGAIN}")
