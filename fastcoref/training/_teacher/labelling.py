"""A teacher as the resolver of a corpus run. It keeps a journal, so that a stopped run goes on."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._engine.decoding import DECODERS
from fastcoref._resolver import Resolver, _Options
from fastcoref.errors import UsageError
from fastcoref.training._loop import best_device
from fastcoref.training._teacher.network import Taught
from fastcoref.training._teacher.scorer import LINK_DTYPE, MENTION_DTYPE, Opinion, TeacherScorer, opinion_of
from fastcoref.training._teacher.teach import describing_encoder, joining_for


@dataclass
class Journal:
    """The teacher's opinions by a digest of all that they depend on, so no other text can get them."""

    connection: sqlite3.Connection
    teacher_digest: bytes
    n_earlier: int  # of its rows, those of a stopped run
    n_recalled: int = 0  # from those

    def opinion(self, compute: Callable[[Doc], Opinion], doc: Doc) -> Opinion:
        tokens, digest = doc.token_array(), hashlib.sha256(self.teacher_digest)
        for name in ("form", "flags", "speaker"):
            digest.update(tokens[name].tobytes())
        key = digest.digest()
        if row := self.connection.execute(
            "SELECT mentions, links, rowid FROM opinions WHERE key = ?", [key]
        ).fetchone():
            self.n_recalled += row[2] <= self.n_earlier
            return Opinion(np.frombuffer(row[0], MENTION_DTYPE), np.frombuffer(row[1], LINK_DTYPE))
        opinion = compute(doc)
        with self.connection:
            self.connection.execute(
                "INSERT OR IGNORE INTO opinions VALUES (?, ?, ?)", [key, *map(bytes, opinion)]
            )
        return opinion


@contextmanager
def journal_at(path: Path | None, teacher: str) -> Iterator[Journal]:
    """It is removed once the run has ended. Without a path it lasts only as long as the run."""
    try:
        if path is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path or "", check_same_thread=False)) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS opinions (key BLOB PRIMARY KEY, mentions, links)")
            [n_earlier] = connection.execute("SELECT count(*) FROM opinions").fetchone()
            yield Journal(connection, hashlib.sha256(Path(teacher).read_bytes()).digest(), n_earlier)
    except sqlite3.Error as error:
        raise UsageError(f"Cannot keep the journal {path}: {error}. Move it away, or make room.") from None
    if path is not None:
        path.unlink()


def labeller(taught: Taught, name: str, journal: Journal) -> Resolver:
    teacher, encoder = taught.teacher.to(best_device()), describing_encoder()
    opinion = partial(journal.opinion, partial(opinion_of, teacher, encoder.front_end.lexicon))
    decoder = DECODERS["joint"](taught.decoding, joining_for(teacher))
    model = encoder.with_parts(TeacherScorer(opinion, encoder.scorer), decoder, None)
    return Resolver(model, name, _Options())
