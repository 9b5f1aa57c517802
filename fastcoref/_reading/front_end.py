"""From text to trees and names: the stages that every method shares."""

from fastcoref._core.base.doc import Doc
from fastcoref._core.marks.collocations import Collocations
from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._core.marks.name_tagger import NameTagger
from fastcoref._core.text.analysis import Analysis
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.parser import Parser
from fastcoref._core.text.sentences import SentenceSplitter
from fastcoref._core.text.tokenizer import Tokenizer
from fastcoref._util.arrays import Arrays, section

Marker = NameTagger | Gazetteer | Collocations

# Each is in a front end only if its training had the corpus for it.
MARKERS: dict[str, type[Marker]] = {"names": NameTagger, "titles": Gazetteer, "collocations": Collocations}


class FrontEnd:
    def __init__(self, arrays: Arrays, gazetteer: Gazetteer | None = None) -> None:
        self.arrays = arrays
        self.lexicon = Lexicon(section(arrays, "lexicon"))
        self.tokenizer = Tokenizer(section(arrays, "tokenizer"))
        self.splitter = SentenceSplitter(section(arrays, "splitter"), self.lexicon)
        self.parser = Parser(section(arrays, "parser"))
        self.markers: list[Marker] = [
            marker(part) for name, marker in MARKERS.items() if (part := section(arrays, name))
        ]
        if gazetteer is not None:
            self.markers.append(gazetteer)

    def read_text(self, text: str) -> Doc:
        """Tokens and sentences."""
        doc = self.tokenizer.tokenize(text)
        self.lexicon.look_up(doc)
        self.splitter.split(doc)
        return doc

    def analyse(self, doc: Doc) -> Analysis:
        """Parse a document that has no trees yet, and mark its named entities, titles and collocations."""
        if not doc.is_parsed:
            self.parser.parse(doc)
        analysis = Analysis(doc, self.lexicon)
        for marker in self.markers:
            marker.mark(analysis)
        return analysis
