"""A document as HTML in which each stretch of text bears a number.

The parser's tree says where elements lie in its input, but not where text does. The numbers do that.
"""
cimport cython

import re
from bisect import bisect_right
from itertools import accumulate

from fastcoref.errors import InputError


NUMBER_MARK = "¤"  # stands on both sides of a number
SURROGATE = re.compile(r"[\ud800-\udfff]")


def too_deep():
    return InputError(f"The markup nests more than {DEEPEST_NESTING} elements deep. Flatten it, or give plain text.")


def encodable(str text not None):
    """Of the same length. The parsers take no lone surrogates."""
    is_whole = text.isascii() or len(text.encode(errors="ignore").decode()) == len(text)
    return text if is_whole else SURROGATE.sub("\ufffd", text)


cdef inline bint opens_markup(str written, Py_ssize_t place) noexcept:
    if place + 1 >= len(written) or written[place] != "<":
        return False
    cdef Py_UCS4 following = written[place + 1]
    return following in "/!?" or following < 128 and following.isalpha()


cdef Py_ssize_t text_end(str written, Py_ssize_t first, Py_ssize_t last) noexcept:
    """Of the text that may begin at `first`. White space alone is none."""
    cdef Py_ssize_t end = first
    while end < last and written[end] in " \t\n\r\f":
        end += 1
    if end == last or opens_markup(written, end):
        return first
    while end < last and not opens_markup(written, end):
        end += 1
    return end


@cython.final
cdef class Source:
    def __cinit__(self):
        self.parts, self.strings = [], []

    cdef int add_tag(self, str tag, int32_t start, int32_t end) except -1:
        self.places.push_back(Span(start, end))
        self.parts.append(tag.replace(NUMBER_MARK, "?"))
        return 0

    cdef int add_text(self, int32_t start, int32_t end, str string, bint is_html=False) except -1:
        self.places.push_back(Span(start, start))
        self.parts.append(f"{NUMBER_MARK}{len(self.strings)}{NUMBER_MARK}")
        self.stretches.push_back(Stretch(start, end, is_html))
        self.strings.append(string)
        return 0

    cpdef int add_html(self, int32_t start, str written) except -1:
        """Text can only begin after a ">". A number that falls into a comment or an attribute does no harm."""
        cdef Py_ssize_t last, end, first = 0, done = 0
        while first < len(written):
            last = written.find(">", first) + 1 or len(written)
            end = text_end(written, first, last)
            if end > first:
                self.add_tag(written[done:first], start + done, start + first)
                self.add_text(start + first, start + end, written[first:end], is_html=True)
                done = first
            first = last
        return self.add_tag(written[done:], start + done, start + len(written))

    cdef str written(self):
        """The parser would count a CR and LF as one character."""
        return encodable("".join(self.parts)).replace("\r\n", "\f\n")

    cdef str restored(self, str data):
        """The tree's text without its numbers, on one line."""
        cdef list parts = data.split(NUMBER_MARK)
        cdef size_t place, number
        for place in range(1, len(parts), 2):
            number = int(parts[place])
            parts[place] = "" if self.stretches.at(number).is_html else self.strings[number]
        return " ".join("".join(parts).split())

    cdef int32_t place(self, Py_ssize_t offset, bint is_end) except -1:
        """In the caller's text, for the edge of a tag in `written`."""
        if self.offsets is None:
            self.offsets = [0, *accumulate(map(len, self.parts))]
        cdef size_t number = bisect_right(self.offsets, offset - is_end) - 1
        cdef Span part = self.places.at(number)
        if offset == self.offsets[number + 1]:
            return part.end
        return min(part.start + offset - self.offsets[number], part.end)
