"""A LangChain text splitter whose chunks stand alone. It needs the package langchain-text-splitters."""

import copy
from collections.abc import Iterator
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter, TextSplitter

from fastcoref._answers.cutting import check_sizes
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
        add_headings: bool = False,
        add_names: bool = False,
        **keywords: Any,
    ) -> None:
        check_sizes(chunk_size, chunk_overlap)
        super().__init__(chunk_size=chunk_size, chunk_overlap=chunk_overlap, **keywords)
        self._resolver, self._rewriting = resolver or load(), rewriting or {}
        self._hints = {"markup": markup, **(hints or {})}
        self._added = [name for name, own in (("headings", add_headings), ("names", add_names)) if own]
        self._word_cutter = RecursiveCharacterTextSplitter(
            [""], chunk_size=chunk_size, chunk_overlap=0, length_function=self._length_function
        )

    def _chunks(self, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """With their metadata. A passage is over the size only if it is one word, and that is cut."""
        result, size, length = (
            self._resolver.resolve(text, **self._hints),
            self._chunk_size,
            self._length_function,
        )
        for passage in result.passages(size, self._chunk_overlap, length, **self._rewriting):
            start, whole = passage.start, passage.plain_text
            for chunk in [whole] if length(whole) <= size else self._word_cutter.split_text(whole):
                place = {"start_index": start} if self._add_start_index else {}
                yield chunk, place | {name: copy.copy(getattr(passage, name)) for name in self._added}
                start += len(chunk)

    def split_text(self, text: str) -> list[str]:
        return [chunk for chunk, _ in self._chunks(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """The base class would search the text for each chunk, and not find a rewritten one."""
        return [
            Document(chunk, metadata=copy.deepcopy(metadata) | added)
            for text, metadata in zip(texts, metadatas or [{}] * len(texts), strict=True)
            for chunk, added in self._chunks(text)
        ]
