"""Lists of titles, and compiled gazetteers whose checksum is made to fit."""

import gzip
from pathlib import Path
from unittest.mock import patch

import fastcoref
from fastcoref._store.gazetteer import FIELDS, HEADER_BYTES, _checksum, build_gazetteer, open_gazetteer
from fuzz._common import STORY, Choices, check_result, loaded, scratch_folder

TITLES = (
    "page_title\nNational_Water_Board\nNew York\r\nMary O'Neil (doctor)\nDirector\nNon-smoker\nZoë\n".encode()
)


def _resolve_with(path: Path, text: str) -> None:
    """Put the gazetteer into a loaded model, since loading one takes far longer than all the rest."""
    gazetteer = open_gazetteer(path)
    for resolver in (loaded("ontogum"), loaded("ontogum-sparse")):
        front_end = resolver._model.front_end
        markers = [*front_end.analyser().markers, gazetteer]
        with (
            patch.object(front_end, "_gazetteer", gazetteer),
            patch.object(front_end.analyser(), "markers", markers),
        ):
            check_result(resolver.resolve(text))


def check(data: bytes) -> None:
    choices = Choices(data)
    is_compiled, content = choices.below(2), choices.rest
    with scratch_folder() as folder:
        path = folder / "gazetteer"
        if is_compiled:
            fields, body = content[: FIELDS.size], content[HEADER_BYTES:]
            path.write_bytes(fields + _checksum(fields, memoryview(body)) + body)
            try:
                open_gazetteer(path)
            except fastcoref.ModelError:
                return
            _resolve_with(path, STORY)
        else:
            (folder / "titles").write_bytes(content)
            try:
                build_gazetteer(folder / "titles", path)
            except fastcoref.InputError:
                assert not path.exists()
                return
            _resolve_with(path, content.decode(errors="replace").replace("_", " "))


def seeds() -> list[bytes]:
    with scratch_folder() as folder:
        (folder / "titles").write_bytes(TITLES)
        build_gazetteer(folder / "titles", folder / "gazetteer")
        compiled = (folder / "gazetteer").read_bytes()
    full = compiled[:HEADER_BYTES].ljust(len(compiled), b"\xff")  # no probe meets an empty slot
    return [b"\0" + TITLES, b"\0" + gzip.compress(TITLES, mtime=0), b"\1" + compiled, b"\1" + full]
