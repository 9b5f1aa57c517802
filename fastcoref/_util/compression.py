"""gzip, bzip2, xz and Zstandard. Input is known by its first bytes, and output by its ending."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from fastcoref.errors import InputError

_PIECE = 2**16


class Peekable(io.RawIOBase):
    """A stream whose first bytes can be looked at. Pipes cannot seek, and `peek` may return too few."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self.count = 0  # of the bytes that were read
        self._pieces = pieces
        self._unread = b""
        self._fault: InputError | None = None  # it waits until the bytes before it have been read

    def head(self, size: int) -> bytes:
        """At least `size` bytes if there are as many, and more if that needs no waiting."""
        try:
            while len(self._unread) < size and (piece := next(self._pieces, None)) is not None:
                self._unread += piece
        except InputError as fault:
            self._fault = fault
        if self._fault and not self._unread:
            raise self._fault
        return self._unread

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self.head(1)
        data, self._unread = unread[: len(buffer)], unread[len(buffer) :]
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


def pieces_of(stream: Any) -> Iterator[bytes]:
    """What a buffered stream has, as it arrives."""
    return iter(partial(stream.read1, _PIECE), b"")


def _streams(packed: Peekable, new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """Stream after stream. `bz2.open` and `lzma.open` silently stop at padding or a damaged later stream."""
    data = b""
    while data := data or packed.read(_PIECE) or b"":
        if data := data.lstrip(b"\0"):
            decompressor = new_decompressor()
            yield decompressor.decompress(data, _PIECE)
            while not decompressor.eof:
                data = b""
                if decompressor.needs_input and not (data := packed.read(_PIECE) or b""):
                    raise EOFError("it ends inside a stream")
                yield decompressor.decompress(data, _PIECE)
            data = decompressor.unused_data


def _gzip(stream: Any, mode: str) -> Any:
    import gzip

    # With no name or time in the header, equal content gives equal files. Level 6 would save a tenth of
    # the size, and take over three times as long.
    return gzip.GzipFile("", mode, 2, stream, mtime=0) if mode == "wb" else pieces_of(gzip.open(stream))


def _bzip2(stream: Any, mode: str) -> Any:
    import bz2

    return bz2.open(stream, mode) if mode == "wb" else _streams(stream, bz2.BZ2Decompressor)


def _xz(stream: Any, mode: str) -> Any:
    import lzma

    if mode == "wb":  # the default preset takes 94 MB, and longer than resolving does
        return lzma.open(stream, mode, preset=2)
    return _streams(stream, partial(lzma.LZMADecompressor, lzma.FORMAT_XZ))


def _zstd(stream: Any, mode: str) -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    if mode == "wb":
        return zstd.ZstdFile(stream, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
    window = zstd.DecompressionParameter.window_log_max  # public dumps are often made with `zstd --long=31`
    return _streams(stream, partial(zstd.ZstdDecompressor, options={window: window.bounds()[1]}))


class Codec(NamedTuple):
    name: str
    endings: tuple[str, ...]
    magic: bytes  # a pattern
    open: Callable[[Any, str], Any]  # gives a stream for "wb", and the content's pieces for "rb"


CODECS = (
    Codec("gzip", (".gz", ".gzip"), rb"\x1f\x8b", _gzip),
    Codec("bzip2", (".bz2",), rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", _bzip2),
    Codec("xz", (".xz",), rb"\xfd7zXZ\x00", _xz),
    Codec("Zstandard", (".zst", ".zstd"), rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _zstd),
)
LONGEST_MAGIC = 10


def codec_of_ending(path: str) -> Codec | None:
    return next((codec for codec in CODECS if path.lower().endswith(codec.endings)), None)


def decompressed(packed: Peekable, name: str) -> Iterator[bytes] | None:
    """The content in pieces, or None if the stream is not compressed."""
    head = packed.head(LONGEST_MAGIC)
    codec = next((codec for codec in CODECS if re.match(codec.magic, head)), None)
    return codec and _content(packed, codec, name)


def _content(packed: Peekable, codec: Codec, name: str) -> Iterator[bytes]:
    pieces = codec.open(packed, "rb")
    try:
        yield from pieces
    except MemoryError:
        raise
    except Exception as error:  # each library has its own, with no common base
        if isinstance(error, OSError) and error.errno is not None:
            raise
        raise InputError(f"{name} is a damaged or incomplete {codec.name} file ({error})") from None


class Compressing:
    """An output whose name asks for compression. It starts with the first write."""

    def __init__(self, stream: Any, codec: Codec) -> None:
        self.codec = codec
        self._stream = stream
        self._compressor: Any = None

    def write(self, content: bytes) -> None:
        self._compressor = self._compressor or self.codec.open(self._stream, "wb")
        self._compressor.write(content)

    def flush(self) -> None:
        self._stream.flush()

    def leave_bare(self) -> None:
        """For a format that compresses its own content."""
        self._compressor = self._stream

    def close(self) -> None:
        self.write(b"")
        if self._compressor is not self._stream:
            self._compressor.close()
