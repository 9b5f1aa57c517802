"""CoNLL F1 on OntoGUM dev in each layout and markup, with the speed and its growth."""

import argparse
import html
import re
import time
import unicodedata
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from tables import print_table

import fastcoref
from fastcoref import Document

Form = Callable[[str], list[str]]  # what each character of a text becomes
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
LINE = re.compile(r"\S.{0,70}\S( )")


def wrapped(line_end: Callable[[int], str]) -> Form:
    def form(text: str) -> list[str]:
        ends = {found.start(1): line_end(number) for number, found in enumerate(LINE.finditer(text), 1)}
        return [ends.get(place, own) for place, own in enumerate(text)]

    return form


def around_names(before: str, after: str, escape: Callable[[str], str]) -> Form:
    def form(text: str) -> list[str]:
        pieces = list(map(escape, text))
        for name in NAME.finditer(text):
            pieces[name.start() - 1] += before
            pieces[name.end() : name.end() + 1] = [after + own for own in pieces[name.end() : name.end() + 1]]
        return pieces

    return form


def inside_words(mark: str, every: int) -> Form:
    def form(text: str) -> list[str]:
        cuts = {found.end() for found in list(re.finditer(r"\b[a-z]{3}(?=[a-z]{4})", text))[::every]}
        return [mark + own if place in cuts else own for place, own in enumerate(text)]

    return form


def markdown_escape(character: str) -> str:
    return "\\" + character if character in "\\`*_[]<>$~" else character


FORMS: dict[str, tuple[str | None, Form]] = {
    "Plain": (None, list),
    "Markdown, names as links": ("markdown", around_names("[", "](https://example.org/a)", markdown_escape)),
    "HTML, names as links": ("html", around_names('<a href="/a">', "</a>", html.escape)),
    "Markdown, as prose": ("markdown", lambda text: list(map(markdown_escape, text))),
    "HTML, as prose": ("html", lambda text: list(map(html.escape, text))),
    "Subtitles": ("subtitles", wrapped(lambda n: f"\n\n{n}\n00:00:01,000 --> 00:00:02,000\n")),
    "Double-spaced": (None, wrapped(lambda n: "\n\n")),
    "Quoted e-mail": (None, wrapped(lambda n: "\n> ")),
    "Hyphens at line ends": (None, inside_words("-\n", 4)),
    "Soft hyphens": (None, inside_words("\xad", 1)),
    "Decomposed accents": (None, lambda text: [unicodedata.normalize("NFD", own) for own in text]),
}


def in_form(document: Document, markup: str | None, form: Form) -> Document:
    pieces = form(document.text or "")
    places = [0, *accumulate(map(len, pieces))]

    def moved(start: int, end: int) -> tuple[int, int]:
        """Markup that a form put before the first character is no part of a mention."""
        first = (document.text or "")[start]
        return places[start] + (
            pieces[start].rindex(first) if pieces[start].startswith(("</", "](")) else 0
        ), places[end]

    clusters = [[moved(*span) for span in cluster] for cluster in document.clusters or ()]
    return Document("".join(pieces), clusters=clusters, hints={"markup": markup})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    plain = list(fastcoref.read(parser.parse_args().data / "benchmark" / "ontogum-dev.jsonl"))
    resolver, rows = fastcoref.load(), []

    def seconds(texts: list[str], markup: str | None) -> float:
        times = []
        for _ in range(3):
            start = time.process_time()
            assert all(resolver.resolve(text, markup=markup).spans() for text in texts)
            times.append(time.process_time() - start)
        return min(times)

    for name, (markup, form) in FORMS.items():
        key = [in_form(document, markup, form) for document in plain]
        texts = [own.text or "" for own in key]
        speed = seconds([own.text or "" for own in plain], None) / seconds(texts, markup)
        once, tenfold = (seconds(["\n\n".join(texts[:10] * times)], markup) for times in (1, 10))
        rows.append(
            [name, fastcoref.score(key, resolver.resolve_many(key))["conll"], speed, f"{tenfold / once:.1f}"]
        )
    print_table("OntoGUM dev", "Form | CoNLL F1 | % of the plain speed | Time for ten times the text", rows)


if __name__ == "__main__":
    main()
