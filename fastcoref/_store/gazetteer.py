"""Gazetteer files: compiled from a list of titles, and mapped into memory to be read."""

import io
import mmap
import os
import stat
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._core.marks.gazetteer_builder import TableBuilder
from fastcoref._util.atomic import atomic_write
from fastcoref._util.compression import Peekable, decompressed, pieces_of
from fastcoref.errors import InputError, ModelError, UsageError

__all__ = ["Gazetteer", "build_gazetteer", "open_gazetteer"]

MAGIC = b"fastcoref titles"
FORMAT_VERSION = 1
FIELDS = struct.Struct("<16sIQ32x")  # magic, format version, number of buckets
CHECKSUM = struct.Struct("<I")
HEADER_BYTES = FIELDS.size + CHECKSUM.size  # a cache line, so that each bucket is one too
BUCKET_BYTES = 64
CHECKED_BYTES = 1 << 16  # at each end of the table; to check it all would be to read it all
BLOCK_BYTES = 1 << 20
REBUILD = "Make it with `fastcoref gazetteer build TITLES -o FILE`."


def build_gazetteer(titles_path: str | os.PathLike[str], output: str | os.PathLike[str]) -> int:
    """Compile a UTF-8 list, plain or compressed, with a title on each line. Return their number."""
    if os.path.isfile(titles_path) and os.path.isfile(output) and os.path.samefile(titles_path, output):
        raise UsageError(f"The output would replace the list {titles_path}. Choose another file.")
    with atomic_write(output) as stream:
        builder = TableBuilder()
        for lines in _read_titles(titles_path):
            builder.add_lines(lines)
        if not builder.n_titles:
            raise InputError(f"{titles_path} has no titles. Give a list with a title on each line.")
        table = builder.table().astype("<u8", copy=False)
        body = table.data.cast("B")
        fields = FIELDS.pack(MAGIC, FORMAT_VERSION, len(table))
        stream.write(fields + _checksum(fields, body))
        stream.write(body)
    return builder.n_titles


def open_gazetteer(path: str | os.PathLike[str]) -> Gazetteer:
    """Map a compiled file. Its pages are read as they are needed, and shared between processes."""
    content = _map(path)
    if content[: len(MAGIC)] != MAGIC:
        raise ModelError(f"{path} is not a compiled gazetteer. {REBUILD}")
    if len(content) < HEADER_BYTES:
        raise ModelError(f"The gazetteer {path} is cut short. {REBUILD}")
    fields, body = bytes(content[: FIELDS.size]), content[HEADER_BYTES:]
    _, version, n_buckets = FIELDS.unpack(fields)
    if version > FORMAT_VERSION:
        raise ModelError(
            f"The gazetteer {path} has format {version}, newer than this version reads ({FORMAT_VERSION}). "
            "Upgrade fastcoref, or build the file again."
        )
    if not n_buckets or len(body) != n_buckets * BUCKET_BYTES:
        raise ModelError(f"The gazetteer {path} is cut short or damaged: its size is wrong. {REBUILD}")
    if content[FIELDS.size : HEADER_BYTES] != _checksum(fields, body):
        raise ModelError(f"The gazetteer {path} is damaged: its checksum is wrong. {REBUILD}")
    slots = np.frombuffer(body, "<u8").astype(np.uint64, copy=False)
    return Gazetteer.from_arrays({"slots": slots.reshape(n_buckets, -1)})


def _checksum(fields: bytes, body: memoryview) -> bytes:
    return CHECKSUM.pack(zlib.crc32(b"".join((fields, body[:CHECKED_BYTES], body[-CHECKED_BYTES:]))))


def _map(path: str | os.PathLike[str]) -> memoryview:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            return memoryview(b"")  # cannot be mapped, and to open a pipe would wait for its writer
        with open(path, "rb") as stream:
            return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise ModelError(f"The gazetteer {path} cannot be read: {error.strerror}. Check the path.") from None


def _read_titles(path: str | os.PathLike[str]) -> Iterator[str]:
    """Blocks of whole lines, without the header of Wikipedia's dump."""
    try:
        with open(path, "rb") as raw:
            stream = Peekable(pieces_of(raw))
            if content := decompressed(stream, os.fspath(path)):
                stream = Peekable(content)
            for number, lines in enumerate(_blocks(io.BufferedReader(stream), path)):
                yield lines if number else _without_header(lines, path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def _blocks(stream: io.BufferedIOBase, path: str | os.PathLike[str]) -> Iterator[str]:
    remedy = "Give a UTF-8 list, plain or compressed, with a title on each line."
    first_line = 1
    while block := stream.read(BLOCK_BYTES):
        rest_of_line = stream.readline(BLOCK_BYTES)
        block += rest_of_line
        if b"\0" in block:
            raise InputError(f"{path} is not UTF-8 text. {remedy}")
        if len(rest_of_line) == BLOCK_BYTES:
            raise InputError(f"{path} has a line of over {BLOCK_BYTES:,} bytes. {remedy}")
        try:
            yield block.decode().replace("\r", "\n")
        except UnicodeDecodeError as error:
            line = first_line + block.count(b"\n", 0, error.start)
            raise InputError(f"Line {line} of {path} is not UTF-8. {remedy}") from None
        first_line += block.count(b"\n")


def _without_header(lines: str, path: str | os.PathLike[str]) -> str:
    lines = lines.removeprefix("\ufeff")
    first, _, rest = lines.partition("\n")
    if first == "page_namespace\tpage_title":
        raise InputError(f"{path} lists the pages of every namespace. Use the dump all-titles-in-ns0.")
    return rest if first == "page_title" else lines
