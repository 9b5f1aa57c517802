"""gzip, bzip2, xz and Zstandard. Input is known by its first bytes, and output by its ending."""

import io
import re
import sys
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from fastcoref.errors import InputError
from fastcoref.formats import _limits


def _gzip(stream: Any, mode: str) -> Any:
    import gzip

    # With no name or time in the header, equal content gives equal files. Level 6 would save a tenth of
    # the size, and take over three times as long.
    return gzip.GzipFile("", mode, 2, stream, mtime=0)


def _bzip2(stream: Any, mode: str) -> Any:
    import bz2

    return bz2.open(stream, mode)


def _xz(stream: Any, mode: str) -> Any:
    import lzma

    # The default preset takes 94 MB, and longer than resolving does.
    return lzma.open(stream, mode, preset=2 if mode == "wb" else None)


def _zstd(stream: Any, mode: str) -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    if mode == "wb":
        return zstd.ZstdFile(stream, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
    window = zstd.DecompressionParameter.window_log_max  # public dumps are often made with `zstd --long=31`
    return zstd.ZstdFile(stream, "rb", options={window: window.bounds()[1]})


class Codec(NamedTuple):
    name: str
    endings: tuple[str, ...]
    magic: bytes  # a pattern
    open: Callable[[Any, str], Any]


CODECS = (
    Codec("gzip", (".gz", ".gzip"), rb"\x1f\x8b", _gzip),
    Codec("bzip2", (".bz2",), rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", _bzip2),
    Codec("xz", (".xz",), rb"\xfd7zXZ\x00", _xz),
    Codec("Zstandard", (".zst", ".zstd"), rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _zstd),
)
LONGEST_MAGIC = 10


def codec_of_ending(path: str) -> Codec | None:
    return next((codec for codec in CODECS if path.lower().endswith(codec.endings)), None)


def codec_of_content(head: bytes) -> Codec | None:
    return next((codec for codec in CODECS if re.match(codec.magic, head)), None)


class _Counted:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.count = 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.count += len(data)
        return data


class Decompressed:
    """A compressed stream's content, as long as it stays within the limit on expansion."""

    def __init__(self, stream: Any, codec: Codec, name: str) -> None:
        self._packed = _Counted(stream)
        self._content = codec.open(self._packed, "rb")
        self._codec = codec
        self._name = name
        self._count = 0

    def read1(self, size: int = io.DEFAULT_BUFFER_SIZE) -> bytes:
        try:
            data: bytes = self._content.read1(size)
        except MemoryError:
            raise
        except Exception as error:  # each library has its own, with no common base
            if isinstance(error, OSError) and error.errno is not None:
                raise
            raise InputError(
                f"{self._name} is a damaged or incomplete {self._codec.name} file ({error})"
            ) from None
        self._count += len(data)
        if _limits.expands_too_much(self._packed.count, self._count):
            raise InputError(_limits.too_expanded(self._name))
        return data
