"""Invented documents of any size, whose right links are known."""

import re
from itertools import pairwise
from pathlib import Path

from fastcoref import Document

_MARK = re.compile(r"\{([^{}|]+)\|(\w+)\}")
_PROSE = (
    "{Mrs. N|a#} repaired {her|a#} bicycle in the yard. After the storm, {she|a#} rode into town.\n\n"
    "The roof was leaking, so {Mr. Nson|b#} fetched {his|b#} ladder from the barn. "
)


def name(number: int) -> str:
    return "K" + "".join(
        "lomirutanesovidapezu"[2 * int(digit) : 2 * int(digit) + 2] for digit in f"{number:05}"
    )


def annotated(pattern: str, n: int, opening: str = "") -> Document:
    """The pattern n times, with a new name for N and a new number for #. {words|entity} marks a mention."""
    marked = opening + "".join(pattern.replace("N", name(i)).replace("#", str(i)) for i in range(n))
    clusters, removed = {}, 0
    for mark in _MARK.finditer(marked):
        start = mark.start() - removed
        clusters.setdefault(mark[2], []).append((start, start + len(mark[1])))
        removed += len(mark[0]) - len(mark[1])
    return Document(_MARK.sub(r"\1", marked), id="made", clusters=list(clusters.values()))


def prose(n: int) -> Document:
    return annotated(_PROSE, n // 4)


def one_entity(n: int) -> Document:
    return annotated("{Anna Berg|a} said that {she|a} liked {her|a} job. ", n)


def many_entities(n: int) -> Document:
    return annotated("{Mrs. N|a#} sold {her|a#} van. ", n)


def quotations(n: int) -> Document:
    return annotated('"{I|a#} lost {my|a#} way," said {Mrs. N|a#}.\n\n', n)


def transcript(n: int) -> Document:
    return annotated("ADA: {I|a} lost {my|a} way.\nBO #: {I|b#} sold {my|b#} map.\n", n // 2)


def no_stops(n: int) -> Document:
    return annotated("and then {Mrs. N|a#} sold {her|a#} van ", n)


def huge_word(n: int) -> Document:
    return annotated("{He|a} said that {he|a} slept. ", n, "A" + "b" * 20 * n + " left. ")


def open_marks(n: int) -> Document:
    return annotated(
        "{Mrs. N|a#} sold {her|a#} van. ", n // 2, '( "' * n + "¹" * n + "\x1b[" * n + "a." * n + "\n\n"
    )


def short_documents(n):
    return [annotated(f"{{Mrs. {name(i)}|a}} sold {{her|a}} van.", 1) for i in range(n)]


RESULT_SHAPES = [prose, one_entity, quotations, huge_word]
TEXT_SHAPES = [*RESULT_SHAPES, many_entities, transcript, no_stops, open_marks]


def share_linked(key, response) -> float:
    """The share of the key's neighbouring mentions that the response has in one cluster."""
    owners = {tuple(span): number for number, cluster in enumerate(response) for span in cluster}
    links = [link for cluster in key for link in pairwise(cluster)]
    return sum(owners.get(one, -1) == owners.get(other) for one, other in links) / len(links)


def save_brat(document: Document, folder: Path) -> Path:
    lines = []
    for cluster in document.clusters:
        lines += [f"T{start}\tPerson {start} {end}\t{document.text[start:end]}" for start, end in cluster]
        lines += [f"R{two[0]}\tCoreference Arg1:T{two[0]} Arg2:T{one[0]}" for one, two in pairwise(cluster)]
    (folder / "made.txt").write_text(document.text, "utf-8")
    (folder / "made.ann").write_text("\n".join(lines) + "\n", "utf-8")
    return folder / "made.ann"


def save_ace(document: Document, folder: Path, drift: str = "") -> Path:
    def mention(start, end):
        words = f'<charseq START="{start}" END="{end - 1}">{document.text[start:end]}</charseq>'
        return f"<entity_mention><extent>{words}</extent><head>{words}</head></entity_mention>\n"

    entities = "".join(
        f'<entity TYPE="PER">{"".join(mention(*span) for span in cluster)}</entity>'
        for cluster in document.clusters
    )
    (folder / "made.sgm").write_text(f"<DOC><TEXT>{drift}{document.text}</TEXT></DOC>", "utf-8")
    markup = f'<source_file URI="made.sgm"><document DOCID="made">{entities}</document></source_file>'
    (folder / "made.apf.xml").write_text(markup, "utf-8")
    return folder / "made.apf.xml"


def save_webanno(document: Document, folder: Path) -> Path:
    chains = {
        place: f"*[{number}]\t*->{number}-{rank}"
        for number, cluster in enumerate(document.clusters, 1)
        for rank, span in enumerate(cluster, 1)
        for place in range(*span)
    }
    lines = ["#FORMAT=WebAnno TSV 3.3", "#T_CH=a.CoreferenceLink|referenceType|referenceRelation", "", ""]
    lines.append(f"#Text={document.text}")
    for number, word in enumerate(re.finditer(r"\S+", document.text), 1):
        lines.append(
            f"1-{number}\t{word.start()}-{word.end()}\t{word[0]}\t" + chains.get(word.start(), "_\t_")
        )
    (folder / "made.tsv").write_text("\n".join(lines) + "\n", "utf-8")
    return folder / "made.tsv"


def save_gap(n: int, folder: Path) -> Path:
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    row = "r{}\tPaul met Rosa, and she waved.\tshe\t19\tPaul\t0\tFALSE\tRosa\t9\tTRUE\tnone\n"
    (folder / "gap.tsv").write_text(header + "".join(map(row.format, range(n))), "utf-8")
    return folder / "gap.tsv"
