"""Which documents, and which of their mentions, the scorer compares."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import zip_longest

from fastcoref._document import Document
from fastcoref.errors import InputError
from fastcoref.evaluation._assignment import best_pairing
from fastcoref.evaluation._mentions import Extent

_JOINED_NAME = re.compile(r"(?:\((?P<header>.+)\); part |(?P<id>.+?)_(?:part_?)?)(?P<part>[0-9]{1,9})")


def pair_documents(key: Sequence[Document], response: Sequence[Document]) -> list[tuple[Document, Document]]:
    """Pair by id and part, or by order if some document has no id. Repeats of an id pair in order."""
    if any(document.id is None for document in (*key, *response)):
        if len(key) != len(response):
            raise InputError(
                f"the key has {len(key)} documents and the response has {len(response)}; "
                "without an id on each they are paired by order, so the numbers must agree"
            )
        return list(zip(key, response, strict=True))

    waiting: dict[Hashable, list[int]] = defaultdict(list)
    partners: dict[int, int] = {}
    for name_of in (_name, _joined_name):
        taken = set(partners.values())
        waiting.clear()
        for number in reversed(range(len(response))):
            if number not in taken:
                waiting[name_of(response[number])].append(number)
        for number, document in enumerate(key):
            if number not in partners and (candidates := waiting[name_of(document)]):
                partners[number] = candidates.pop()
    for number, document in enumerate(key):
        if number not in partners:
            raise InputError(f"the response lacks {document._label()}; both must hold the same documents")
    for unpaired in filter(None, waiting.values()):
        raise InputError(
            f"the key lacks {response[unpaired[-1]]._label()}; both must hold the same documents"
        )
    return [(document, response[partners[number]]) for number, document in enumerate(key)]


def _name(document: Document) -> tuple[str, int]:
    return str(document.id), document.part or 0


def _joined_name(document: Document) -> tuple[str, int]:
    """e2e-coref's `doc_key` and CoNLL-U have the part in the id, and some tools keep CoNLL's whole header."""
    found = None if document.part is not None else _JOINED_NAME.fullmatch(str(document.id))
    if found is None:
        return _name(document)
    return found["header"] or found["id"], int(found["part"])


def compare_content(key: Document, response: Document) -> int:
    """Refuse a pair whose spans would not count the same things. Return how many fillers differ."""
    if (key.sentences is None) != (response.sentences is None):
        raise InputError(
            f"of {key._label()} and {response._label()}, one counts characters and the other tokens; "
            "resolve the key's own file, or move raw text's clusters to its tokens with `convert --align KEY`"
        )
    unit = "character" if key.sentences is None else "token"
    ours, theirs = (d.text or "" if d.sentences is None else d._words() for d in (key, response))
    if ours == theirs:
        return 0
    fillers = _fillers(key, response)
    tolerated = 0
    for position, pair in enumerate(zip_longest(ours, theirs)):
        if pair[0] == pair[1]:
            continue
        if position not in fillers:
            expected, found = ("nothing" if item is None else repr(item) for item in pair)
            raise InputError(
                f"{response._label()} differs from the key at {unit} {position}: the key has {expected} "
                f"and the response has {found}; both must have the same {unit}s"
            )
        tolerated += 1
    return tolerated


def _fillers(key: Document, response: Document) -> set[int]:
    """The tokens that two CoNLL-2012 files may spell differently: those outside the key's mentions.

    The reference scorer never reads the words, and its own test cases rename these.
    """
    if not all(d.source is not None and d.source.format == "conll" for d in (key, response)):
        return set()
    ours, theirs = ([len(sentence) for sentence in d.sentences or ()] for d in (key, response))
    if ours != theirs:
        return set()
    return set(range(sum(ours))).difference(*(range(*span) for c in key.clusters or () for span in c))


def match_by_head(
    key_heads: Mapping[Extent, Hashable], response_heads: Mapping[Extent, Hashable]
) -> dict[Extent, Extent]:
    """Give response mentions the key mention with the same head, one to one.

    Where several mentions share a head, equal spans pair first and the others by their overlap, as in
    the CorefUD scorer.
    """
    matches = {span: span for span, head in response_heads.items() if key_heads.get(span) == head}
    keys = sorted(span for span in key_heads if span not in matches)
    responses = sorted(span for span in response_heads if span not in matches)
    with_head: dict[Hashable, list[int]] = defaultdict(list)
    for row, span in enumerate(keys):
        with_head[key_heads[span]].append(row)
    gains = {
        (row, column): 1 + _share_covered(keys[row], span)
        for column, span in enumerate(responses)
        for row in with_head.get(response_heads[span], ())
    }
    return matches | {responses[column]: keys[row] for row, column in best_pairing(gains)}


def _share_covered(key: Extent, response: Extent) -> float:
    overlap = min(key.end, response.end) - max(key.start, response.start)
    return overlap / (key.end - key.start) if overlap > 0 else 0.0
