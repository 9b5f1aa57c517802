"""From text to tokens and sentences, which every scorer reads, and on to trees and names."""

from typing import TYPE_CHECKING

from fastcoref._core.base.doc import Doc
from fastcoref._core.marks.gazetteer import Gazetteer
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.sentences import SentenceSplitter
from fastcoref._core.text.tokenizer import Tokenizer
from fastcoref._document import Span
from fastcoref._util.arrays import Arrays, section

if TYPE_CHECKING:
    from fastcoref._core.text.analysis import Analysis
    from fastcoref._core.text.parser import Parser
    from fastcoref._reading.analyser import Analyser


class FrontEnd:
    def __init__(
        self, arrays: Arrays, gazetteer: Gazetteer | None = None, *, for_encoder: bool = False
    ) -> None:
        self.arrays, self._gazetteer = arrays, gazetteer
        self.lexicon = Lexicon(section(arrays, "lexicon"))
        self.tokenizer = Tokenizer(section(arrays, "tokenizer"))
        self.splitter = SentenceSplitter(section(arrays, "splitter"), self.lexicon, for_encoder)
        self.titles = Gazetteer(part) if (part := section(arrays, "titles")) else None
        self._analyser: Analyser | None = None

    def analyser(self) -> "Analyser":
        """Built on first use, since an encoder seldom needs it. If two threads build it, either serves."""
        if self._analyser is None:
            from fastcoref._reading.analyser import Analyser

            self._analyser = Analyser(self.arrays, self.lexicon, self._gazetteer)
        return self._analyser

    @property
    def parser(self) -> "Parser":
        return self.analyser().parser

    def read_text(self, text: str) -> Doc:
        """Tokens and sentences."""
        doc = self.tokenizer.tokenize(text)
        self.lexicon.look_up(doc)
        self.splitter.split(doc)
        return doc

    def analyse(self, doc: Doc) -> "Analysis":
        return self.analyser().analyse(doc)

    def own_titles(self, doc: Doc) -> list[Span]:
        """Those of the caller's gazetteer, if there is one."""
        return [] if self._gazetteer is None else self.analyser().titles(doc, self._gazetteer)
