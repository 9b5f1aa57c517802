"""gzip, bzip2, xz and Zstandard. Input is known by its first bytes, and output by its ending."""

import io
import re
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from fastcoref.errors import FastcorefError, InputError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from fastcoref._util.parallel import Pool

BLOCK = 1_700_000  # bytes that are compressed by themselves: two of bzip2's blocks, and within xz's window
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


def _module(name: str) -> Any:
    """Imported on first use, so that other runs start sooner."""
    if name == "zstd":
        name = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    return import_module(name)


def _pack_zstd(block: bytes) -> Any:
    zstd = _module("zstd")
    # A frame that states its size would let some readers take it for the whole file.
    options = {zstd.CompressionParameter.checksum_flag: 1, zstd.CompressionParameter.content_size_flag: 0}
    return zstd.compress(block, options=options)


def _zstd_decompressor() -> Any:
    zstd = _module("zstd")
    window = zstd.DecompressionParameter.window_log_max  # public dumps are often made with `zstd --long=31`
    return zstd.ZstdDecompressor(options={window: window.bounds()[1]})


class Codec(NamedTuple):
    name: str
    endings: tuple[str, ...]
    magic: bytes  # a pattern
    pack: Callable[[bytes], bytes]  # into a whole stream, which others may follow
    unpack: Callable[[Peekable], Iterator[bytes]]


CODECS = (
    Codec(
        "gzip",
        (".gz", ".gzip"),
        rb"\x1f\x8b",
        partial(zlib.compress, level=2, wbits=31),  # level 6 saves a tenth, in over three times as long
        lambda packed: pieces_of(_module("gzip").open(packed)),
    ),
    Codec(
        "bzip2",
        (".bz2",),
        rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
        lambda block: _module("bz2").compress(block),
        lambda packed: _streams(packed, _module("bz2").BZ2Decompressor),
    ),
    Codec(
        "xz",
        (".xz",),
        rb"\xfd7zXZ\x00",
        lambda block: _module("lzma").compress(block, preset=2),  # the default takes longer than resolving
        lambda packed: _streams(packed, _module("lzma").LZMADecompressor),
    ),
    Codec(
        "Zstandard",
        (".zst", ".zstd"),
        rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
        _pack_zstd,
        lambda packed: _streams(packed, _zstd_decompressor),
    ),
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
    pieces = codec.unpack(packed)
    try:
        yield from pieces
    except MemoryError:
        raise
    except Exception as error:  # each library has its own, with no common base
        if isinstance(error, OSError) and error.errno is not None:
            raise
        raise InputError(f"{name} is a damaged or incomplete {codec.name} file ({error})") from None


class Compressing:
    """An output whose name asks for compression.

    Each block is a stream of its own, so threads can share the work, and the file is the same for any number.
    """

    def __init__(self, stream: Any, codec: Codec, workers: int) -> None:
        self.codec = codec
        self._stream, self._workers = stream, workers
        self._block = bytearray()
        self._is_bare = False
        self._pool: Pool | None = None
        self._packing: deque[Future[bytes]] = deque()

    def write(self, content: bytes) -> None:
        if self._is_bare:
            self._stream.write(content)
            return
        self._block += content
        while len(self._block) >= BLOCK:
            try:
                self._pack()
            except MemoryError:  # which would be held against one record
                raise FastcorefError("there is too little memory to compress the output") from None

    def _pack(self) -> None:
        from fastcoref._util.parallel import Pool  # thread pools are slow to import

        self._pool = self._pool or Pool(self._workers)
        self._packing.append(self._pool.submit(self.codec.pack, bytes(self._block[:BLOCK])))
        del self._block[:BLOCK]
        self._drain(leave=self._pool.size)

    def _drain(self, *, leave: int) -> None:
        while self._packing and (len(self._packing) > leave or self._packing[0].done()):
            self._stream.write(self._packing[0].result())
            self._packing.popleft()

    def flush(self) -> None:
        self._stream.flush()

    def leave_bare(self) -> None:
        """For a format that compresses its own content."""
        self._is_bare = True

    def __enter__(self) -> "Compressing":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None and not self._is_bare:
                self._drain(leave=0)
                if self._block or self._pool is None:
                    self._stream.write(self.codec.pack(bytes(self._block)))
        finally:
            if self._pool is not None:
                self._pool.abandon()
