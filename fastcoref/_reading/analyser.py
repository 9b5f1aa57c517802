"""The part of the front end that needs trees: the parser, and the marks of names, titles and collocations."""

import numpy as np

from fastcoref._core.base.doc import Doc, TokenFlag
from fastcoref._core.base.symbols import Tag
from fastcoref._core.marks.collocations import Collocations
from fastcoref._core.marks.gazetteer import Gazetteer, marked_titles
from fastcoref._core.marks.name_tagger import NameTagger
from fastcoref._core.text.analysis import Analysis
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.parser import Parser
from fastcoref._document import Span
from fastcoref._util.arrays import Arrays, section

Marker = NameTagger | Gazetteer | Collocations

# Each is in a front end only if its training had the corpus for it.
MARKERS: dict[str, type[Marker]] = {"names": NameTagger, "titles": Gazetteer, "collocations": Collocations}


class Analyser:
    def __init__(self, arrays: Arrays, lexicon: Lexicon, gazetteer: Gazetteer | None) -> None:
        self.lexicon, self.parser = lexicon, Parser(section(arrays, "parser"))
        self.markers: list[Marker] = [
            marker(part) for name, marker in MARKERS.items() if (part := section(arrays, name))
        ]
        if gazetteer is not None:
            self.markers.append(gazetteer)

    def analyse(self, doc: Doc) -> Analysis:
        """Parse a document that has no trees yet, and mark its named entities, titles and collocations."""
        analysis = self._unmarked(doc)
        for marker in self.markers:
            marker.mark(analysis)
        return analysis

    def titles(self, doc: Doc, gazetteer: Gazetteer) -> list[Span]:
        """Those that are names here. A large list also has titles such as "He Said"."""
        analysis = self._unmarked(doc)
        gazetteer.mark(analysis)
        tokens = doc.token_array()
        opens, closes = (
            tokens["flags"] & TokenFlag.CAPITALISED,
            np.isin(tokens["tag"], (Tag.TAG_NNP, Tag.TAG_NNPS)),
        )
        return sorted(
            (start, end)
            for start, end in set(marked_titles(analysis))
            if end and opens[start] and closes[end - 1]
        )

    def _unmarked(self, doc: Doc) -> Analysis:
        if not doc.is_parsed:
            self.parser.parse(doc)
        return Analysis(doc, self.lexicon)
