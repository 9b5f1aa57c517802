"""A LangChain text splitter whose chunks stand alone. It needs the package langchain-text-splitters."""

import copy
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter

from fastcoref._answers.passages import check_sizes
from fastcoref._passages import Passage
from fastcoref._resolver import Resolver, load


class FastcorefTextSplitter(TextSplitter):
    """It takes `TextSplitter`'s keywords. `hints` go to `resolve`, and `rewriting` to `passages`."""

    def __init__(
        self,
        resolver: Resolver | None = None,
        *,
        markup: str | None = None,
        hints: dict[str, Any] | None = None,
        rewriting: dict[str, Any] | None = None,
        chunk_size: int = 1000,
        chunk_overlap: int = 0,
        **keywords: Any,
    ) -> None:
        check_sizes(chunk_size, chunk_overlap)
        super().__init__(chunk_size=chunk_size, chunk_overlap=chunk_overlap, **keywords)
        self._resolver, self._rewriting = resolver or load(), rewriting or {}
        self._hints = {"markup": markup, **(hints or {})}

    def _passages(self, text: str) -> list[Passage]:
        result = self._resolver.resolve(text, **self._hints)
        return result.passages(
            self._chunk_size, self._chunk_overlap, self._length_function, **self._rewriting
        )

    def split_text(self, text: str) -> list[str]:
        return [passage.resolved_text for passage in self._passages(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """The base class would search the text for each chunk, and not find a rewritten one."""
        documents = []
        for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True):
            for passage in self._passages(text):
                place = {"start_index": passage.start} if self._add_start_index else {}
                documents.append(Document(passage.resolved_text, metadata=copy.deepcopy(metadata) | place))
        return documents
