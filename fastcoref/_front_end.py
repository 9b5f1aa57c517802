"""From text to trees: the stages that every method shares."""

from fastcoref._arrays import Arrays, section
from fastcoref._core.analysis import Analysis
from fastcoref._core.doc import Doc
from fastcoref._core.lexicon import Lexicon
from fastcoref._core.parser import Parser
from fastcoref._core.sentences import SentenceSplitter
from fastcoref._core.tokenizer import Tokenizer


class FrontEnd:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.lexicon = Lexicon(section(arrays, "lexicon"))
        self.tokenizer = Tokenizer(section(arrays, "tokenizer"))
        self.splitter = SentenceSplitter(section(arrays, "splitter"), self.lexicon)
        self.parser = Parser(section(arrays, "parser"))

    def read_text(self, text: str) -> Doc:
        """Tokens and sentences."""
        doc = self.tokenizer.tokenize(text)
        self.lexicon.look_up(doc)
        self.splitter.split(doc)
        return doc

    def analyse(self, doc: Doc) -> Analysis:
        return Analysis(doc, self.lexicon)
