"""Makes the passage of any stretch of a resolved document."""

import html
import re
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from fastcoref._answers.rewriting.lacking import Gaps
from fastcoref._answers.rewriting.plan import Plan, applied, placed
from fastcoref._document import Span
from fastcoref._layout import Markup
from fastcoref._passages import Passage
from fastcoref._reading.markup.page import page_of
from fastcoref._rewriting import Replacement

_ESCAPED_IN_MARKDOWN = re.compile(r"\\([!-/:-@\[-`{-~])|&(?:amp|lt|gt);")


class Draft(NamedTuple):
    """As much of a passage as tells whether it fits."""

    characters: Span
    shown: Span
    tokens: Span
    replacements: list[Replacement]
    plain_text: str


class Outline:
    def __init__(self, plan: Plan) -> None:
        self.layout, self._plan, self._gaps = plan.result.layout, plan, Gaps(plan)
        self.language = (self.layout.markup or Markup()).language
        self.page = page_of(self.layout.text, self.language)
        self._heading_starts = [start for start, *_ in self.page.headings]
        title = [self.page.title] if self.page.title else []
        self._paths = [title]
        above: list[tuple[int, str]] = []
        for _, _, level, words in self.page.headings:
            above = [*(own for own in above if own[0] < level), (level, words)]
            path = [words for _, words in above]
            self._paths.append(path if path[:1] == title else title + path)

    def passage(self, start: int, end: int) -> Passage:
        return self.finished(self.draft((start, end), self.page.span_of(start, end)))

    def draft(self, characters: Span, shown: Span, *, rewritten: bool = True) -> Draft:
        """It has the tokens that lie whole in these characters. `shown` is their place in the page."""
        start, end = characters
        first = int(self.layout.token_starts.searchsorted(np.int32(start)))
        last = max(first, int(self.layout.token_ends.searchsorted(np.int32(end), "right")))
        made = placed(self._plan.within(first, last), start) if rewritten else []
        text, done, pieces = self.page.shown.text, shown[0], list[str]()
        for own in made:
            before, after = self.page.span_of(own.mention.start, own.mention.end)
            pieces += text[done:before], self._unescaped(own.text)
            done = after
        return Draft(characters, shown, (first, last), made, "".join([*pieces, text[done : shown[1]]]))

    def finished(self, draft: Draft) -> Passage:
        (start, end), shown, tokens, made, plain_text = draft
        rows = map(self._plan.rows.__getitem__, self._plan.rows_within(*tokens))
        mentioned = sorted([(row.token_start, row.cluster) for row in rows])
        text, clusters, is_plain = self.layout.text, self._plan.result.clusters, self.language == "none"
        unresolved, names = self._gaps.within(*tokens, made)
        return Passage(
            start,
            end,
            text[start:end],
            plain_text if is_plain else applied(text, made, start, end),
            made,
            unresolved,
            self._headings(*shown),
            [clusters[own] for own in dict.fromkeys([number for _, number in mentioned])],
            stripped=plain_text,
            names=names,
        )

    def opens_with_subheading(self, number: int) -> bool:
        """Whether nothing lies between this heading and one below it."""
        if not 0 <= number < len(self.page.headings) - 1:
            return False
        (_, end, level, _), (start, _, below, _) = self.page.headings[number : number + 2]
        return below > level and not self.page.shown.text[end:start].strip()

    def _headings(self, start: int, end: int) -> list[str]:
        number = bisect_right(self._heading_starts, start)
        while self.opens_with_subheading(number - 1) and self._heading_starts[number] < end:
            number += 1
        return list(self._paths[number])

    def _unescaped(self, text: str) -> str:
        if self.language == "markdown":
            return _ESCAPED_IN_MARKDOWN.sub(lambda found: found[1] or html.unescape(found[0]), text)
        return html.unescape(text) if self.language in ("html", "webvtt") else text
