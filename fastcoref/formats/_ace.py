"""ACE: the entities of an `.apf.xml` file, over the text of the `.sgm` file beside it. Read only."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from fastcoref._document import Document, Source, Span
from fastcoref.errors import InputError
from fastcoref.formats._base import Options, fault, in_text_order

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DRIFT = 40  # characters by which a wrong offset is corrected

_DRIFTS = sorted(range(-MAX_DRIFT, MAX_DRIFT + 1), key=abs)
_TAG = re.compile(r"<[/!?]?[A-Za-z][^<>]*>")
_OFFSET = re.compile(r"[0-9]{1,12}")


class _Quote(NamedTuple):
    """Where the annotation says that some words are, end exclusive. A `charspan` gives no words."""

    start: int
    end: int
    words: list[str]


class _Mention(NamedTuple):
    id: str
    entity: int
    type: str
    extent: _Quote
    head: _Quote | None


def parse(source: Source, options: Options) -> Document:
    element, text = _document_element(source), _TAG.sub("", source.layout.text)  # offsets count no tags
    mentions = list(_mentions(element, source.path))
    if "\r\n" in text:  # a copy's line ends may have changed since the offsets were counted
        readings = (text, text.replace("\r\n", "\n"))
        text = max(readings, key=lambda reading: sum(_stands_at(m.extent, reading) for m in mentions))
    # To a writer this is a plain text, since nothing can be written back as ACE.
    document = Document(text, id=element.get("DOCID"), source=Source("text", source.path, source.line, []))
    if options.annotations:
        _annotate(document, text, mentions, source.path)
    return document


def _document_element(source: Source) -> "Element":
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring("".join(source.lines))
    except ElementTree.ParseError as error:
        raise fault(source, error.position[0] - 1, f"this is not well-formed XML ({error})") from None
    except DefusedXmlException:
        raise InputError(f"{source.path} declares XML entities, which are never read; remove them") from None
    documents = root.findall("document")
    if root.tag != "source_file" or len(documents) != 1:
        raise InputError(f"{source.path}: an ACE file needs one <document> inside a <source_file>")
    return documents[0]


def _mentions(document: "Element", path: str) -> Iterator[_Mention]:
    for number, entity in enumerate(document.findall("entity")):
        for mention in entity.findall("entity_mention"):
            name = mention.get("ID", "")
            place = f"{path}, mention {name!r}"
            extent, head = (_quote(mention.find(part), place) for part in ("extent", "head"))
            if extent is None:
                raise InputError(f"{place}: the <extent> is missing")
            yield _Mention(name, number, entity.get("TYPE", ""), extent, head)


def _quote(part: "Element | None", place: str) -> _Quote | None:
    if part is None:
        return None
    for child in part:
        start, last = child.get("START", ""), child.get("END", "")
        if child.tag in ("charseq", "charspan") and _OFFSET.fullmatch(start) and _OFFSET.fullmatch(last):
            words = _words(child.text or "") if child.tag == "charseq" else []
            return _Quote(int(start), int(last) + 1, words)
    raise InputError(f"{place}: the <{part.tag}> needs a <charseq> whose START and END are whole numbers")


def _words(text: str) -> list[str]:
    """The `.sgm` file may spell "&" as "&amp;", and the two files may break their lines differently."""
    return normalize("NFC", text).replace("&amp;", "&").split()


def _stands_at(quote: _Quote, text: str) -> bool:
    if not 0 <= quote.start < quote.end <= len(text):
        return False
    return not quote.words or _words(text[quote.start : quote.end]) == quote.words


def _locate(quote: _Quote, text: str, place: str) -> Span:
    """The stated span if it holds the quoted words, or else the nearest that does."""
    if _stands_at(quote, text):
        return quote.start, quote.end
    if quote.words:
        words = r"\s+".join(re.escape(word).replace("&", "&(?:amp;)?") for word in quote.words)
        pattern = re.compile(rf"(?<!\w){words}(?!\w)")
        end = max(quote.start, quote.end) + 2 * (
            MAX_DRIFT + len(words)
        )  # the copy may space them more widely
        for drift in _DRIFTS:
            if quote.start + drift >= 0 and (found := pattern.match(text, quote.start + drift, end)):
                return found.span()
    raise InputError(
        f"{place}: the text has {text[quote.start : quote.end]!r} from {quote.start} to {quote.end - 1}, not "
        f"{' '.join(quote.words)!r}; check that the .sgm file is the one that was annotated, unchanged"
    )


def _annotate(document: Document, text: str, mentions: list[_Mention], path: str) -> None:
    clusters: dict[int, set[Span]] = {}
    for mention in mentions:
        place = f"{path}, mention {mention.id!r}"
        extent = _locate(mention.extent, text, place)
        clusters.setdefault(mention.entity, set()).add(extent)
        if mention.type:
            document.entity_types.setdefault(extent, mention.type)
        if mention.head is not None:
            drift = extent[0] - mention.extent.start
            moved = mention.head._replace(start=mention.head.start + drift, end=mention.head.end + drift)
            head = _locate(moved, text, place)
            if extent[0] <= head[0] and head[1] <= extent[1]:  # otherwise the trees supply a head
                document.heads.setdefault(extent, head)
    document.clusters = in_text_order(map(list, clusters.values()))
