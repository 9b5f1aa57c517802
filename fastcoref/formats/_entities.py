"""CorefUD's `Entity=` brackets."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from fastcoref._document import Document, Source, Span
from fastcoref.formats._base import fault

WRITTEN_FIELDS = "eid-etype-head-other"

# A word is (its index in the document, 0). The n-th empty node after it is (that index, n).
Node = tuple[int, int]

ONLY_SPLITS = "role:split"

_BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<alone>\))?|(?P<closing>[^()]+)\)")
_PART = re.compile(r"(?P<entity>.+)\[(?P<part>[0-9]{1,9})/(?P<parts>[0-9]{1,9})\]")
_TYPE_FIRST = re.compile(r"[A-Za-z_]+-[0-9]+(?:-|$)")  # as GUM wrote them before it declared its fields
_TYPE_FIRST_FIELDS = "etype-GRP-identity"
_STANZA_MARK = re.compile(r"(start|middle|end|unit)-(?:repr-)?id([0-9]+)")

# UD's validator allows only these types. The others are ours, ACE's and OntoNotes'.
_ALLOWED_TYPES = "person place organization animal plant object substance time number abstract event"
_TYPES = {name: name for name in _ALLOWED_TYPES.split()} | {
    "per": "person",
    "group": "person",
    "org": "organization",
    "date": "time",
    "quantity": "number",
    **dict.fromkeys(("gpe", "loc", "location", "fac"), "place"),
    **dict.fromkeys(("veh", "wea", "product"), "object"),
}


@dataclass
class NodeMention:
    """A mention as CorefUD has it: perhaps with gaps, perhaps of empty nodes alone."""

    entity_type: str
    head_position: int | None  # counts the mention's own nodes from 1
    offset: int  # of its first line in the source
    parts: list[list[Node]] = field(default_factory=list)
    part_count: int = 1
    only_splits: bool = False  # it is in no cluster, and written only since a split antecedent names it

    @property
    def nodes(self) -> list[Node]:
        return [node for part in self.parts for node in part]

    @property
    def head(self) -> Node | None:
        return None if self.head_position is None else self.nodes[self.head_position - 1]

    def span(self) -> Span | None:
        """The nearest plain span: the words of the part that has the head, or else of the first part."""
        head = self.head
        for part in sorted(self.parts, key=lambda part: head not in part):
            words = [word for word, empty in part if not empty]
            if words:
                return words[0], words[-1] + 1
        return None


class EntityReader:
    """Takes a document's nodes in order and matches their brackets, with one stack per id."""

    def __init__(self, source: Source, fields: str) -> None:
        self._source = source
        self.declaration = fields
        self._nodes: list[Node] = []
        self._splits: list[tuple[Node, str]] = []
        self._open: dict[str, list[tuple[NodeMention, int]]] = defaultdict(list)
        self._entities: dict[str, list[NodeMention]] = defaultdict(list)

    def add(self, node: Node, brackets: str, offset: int) -> None:
        self._nodes.append(node)
        position = 0
        while position < len(brackets):
            bracket = _BRACKET.match(brackets, position)
            if bracket is None:
                raise fault(self._source, offset, f"Entity={brackets} is not a run of brackets")
            position = bracket.end()
            if bracket["opening"]:
                label = self._begin(bracket["opening"], offset)
                if bracket["alone"]:
                    self._end(label, offset)
            else:
                closing = bracket["closing"]  # early GUM repeats the type and the identity here
                self._end(closing if closing in self._open else self._read(closing)[0], offset)

    def add_splits(self, node: Node, links: str) -> None:
        """As in `e1<e3,e2<e3`, at the first word of the plural."""
        self._splits += [(node, link) for link in links.split(",") if link]

    def split_antecedents(self) -> list[tuple[Span, list[Span]]]:
        """A member is its entity's last mention before the plural. Links to unknown entities are left out."""
        found: dict[Span, list[Span]] = {}
        spans = {
            label: sorted(filter(None, map(NodeMention.span, own)))
            for label, own in self._entities.items()
            if self._splits
        }
        for (word, _), link in self._splits:
            member, _, plural = link.partition("<")
            members, plurals = spans.get(member), spans.get(plural.partition(":")[0])
            if members and plurals:
                own = plurals[min(bisect_left(plurals, (word, 0)), len(plurals) - 1)]
                found.setdefault(own, []).append(members[max(bisect_left(members, (own[0], 0)) - 1, 0)])
        return [(plural, sorted(members)) for plural, members in sorted(found.items())]

    def _read(self, bracket: str) -> tuple[str, dict[str, str]]:
        """The entity's label, and the bracket's fields."""
        if self.declaration == WRITTEN_FIELDS and not self._entities and _TYPE_FIRST.match(bracket):
            self.declaration = _TYPE_FIRST_FIELDS
        values = dict(zip(self.declaration.split("-"), bracket.split("-"), strict=False))
        return values.get("eid") or values.get("GRP") or bracket.partition("-")[0], values

    def _begin(self, opening: str, offset: int) -> str:
        label, values = self._read(opening)
        piece = _PART.fullmatch(label)
        mentions = self._entities[piece["entity"] if piece else label]
        if piece and int(piece["part"]) > 1:
            wanted = (int(piece["part"]) - 1, int(piece["parts"]))
            mention = next((m for m in reversed(mentions) if (len(m.parts), m.part_count) == wanted), None)
            if mention is None:
                raise fault(self._source, offset, f"{label} continues a mention that has no earlier part")
        else:
            head = values.get("head", "")
            if head and not re.fullmatch("[0-9]{1,9}", head):
                raise fault(self._source, offset, f"the head of {label} is {head!r}, not a number")
            entity_type = unquote(values.get("etype") or values.get("entity", ""))
            mention = NodeMention(entity_type, int(head) if head else None, offset)
            mention.only_splits = values.get("other") == ONLY_SPLITS
            mention.part_count = int(piece["parts"]) if piece else 1
            mentions.append(mention)
        self._open[label].append((mention, len(self._nodes) - 1))
        return label

    def _end(self, label: str, offset: int) -> None:
        if not self._open[label]:
            raise fault(self._source, offset, f"a mention of {label} is closed but was never opened")
        mention, first = self._open[label].pop()
        mention.parts.append(self._nodes[first:])

    def finish(self) -> list[list[NodeMention]]:
        for label, mentions in self._entities.items():
            for mention in mentions:
                if len(mention.parts) != mention.part_count:
                    raise fault(self._source, mention.offset, f"a mention of {label} is never closed")
                position = mention.head_position
                if position is not None and not 1 <= position <= len(mention.nodes):
                    raise fault(self._source, mention.offset, f"the head of {label} is outside the mention")
        return [own for own in self._entities.values() if not all(mention.only_splits for mention in own)]


def stanza_brackets(chains: str, source: Source, offset: int) -> str:
    """Stanza marks each word of a mention, as in `start-repr-id3,unit-id0`."""
    ends, starts = "", ""
    for mark in filter(None, chains.split(",")):
        found = _STANZA_MARK.fullmatch(mark)
        if found is None:
            raise fault(source, offset, f"coref_chains has {mark!r}, not a mark such as start-id3")
        if found[1] == "end":
            ends += f"chain{found[2]})"
        elif found[1] != "middle":
            starts = f"(chain{found[2]}" + (")" if found[1] == "unit" else "") + starts
    return ends + starts


def _labels(document: Document, prefix: str) -> dict[Span, str]:
    """The entity of each mention that a split antecedent names. One in no cluster is an entity of its own."""
    clusters = document.clusters or []
    numbers = {span: number for number, cluster in enumerate(clusters, 1) for span in cluster}
    spans = split_spans(document)
    numbers |= {span: number for number, span in enumerate(sorted(spans - numbers.keys()), len(clusters) + 1)}
    return {span: f"{prefix}e{numbers[span]}" for span in spans}


def split_spans(document: Document) -> set[Span]:
    if document.clusters is None:
        return set()
    return {
        (start, end) for plural, members in document.split_antecedents for start, end in (plural, *members)
    }


def split_links(document: Document, prefix: str) -> dict[Node, str]:
    """The value of `SplitAnte=` for each word that needs one. CorefUD allows an entity only one."""
    labels, links, taken = _labels(document, prefix), defaultdict[Node, list[str]](list), set()
    for (start, end), members in document.split_antecedents if labels else ():
        plural = labels[start, end]
        others = [
            label
            for label in dict.fromkeys(labels[first, last] for first, last in members)
            if label != plural
        ]
        if len(others) > 1 and plural not in taken:
            taken.add(plural)
            links[start, 0] += [f"{label}<{plural}" for label in others]
    return {node: ",".join(own) for node, own in links.items()}


def entity_brackets(
    document: Document, heads: dict[Span, int], nodes: list[Node], prefix: str
) -> dict[Node, str]:
    """The value of `Entity=` for each word that needs one. `nodes` lists the words and the empty nodes."""
    place = {node: position for position, node in enumerate(nodes)}
    closing: dict[int, str] = defaultdict(str)
    opening: dict[int, str] = defaultdict(str)
    alone: dict[int, str] = defaultdict(str)
    mentions = []
    for number, cluster in enumerate(document.clusters or (), 1):
        # CorefUD wants one type for the whole entity.
        entity_type = next((document.entity_types[s] for s in cluster if s in document.entity_types), "")
        entity_type = entity_type and _TYPES.get(entity_type.lower(), "other")
        mentions += [(span, f"{prefix}e{number}", entity_type) for span in cluster]
    clustered = {span for span, _, _ in mentions}
    mentions += [
        (span, label, "") for span, label in _labels(document, prefix).items() if span not in clustered
    ]
    for (start, end), label, entity_type in sorted(mentions, key=lambda m: (m[0][0], -m[0][1])):
        bracket = f"({label}-{entity_type}-{place[heads[start, end], 0] - place[start, 0] + 1}"
        bracket += "" if (start, end) in clustered else f"-{ONLY_SPLITS}"
        if end - start == 1:
            alone[start] += f"{bracket})"
        else:
            opening[start] += bracket
            closing[end - 1] = f"{label}){closing[end - 1]}"
    return {
        (word, 0): closing[word] + opening[word] + alone[word]
        if opening[word]
        else alone[word] + closing[word]
        for word in {*closing, *opening, *alone}
    }
