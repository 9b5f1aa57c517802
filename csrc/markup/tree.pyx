"""Walks the tree that the HTML standard gives a document, and notes what a reader sees."""
cimport cython
from libc.stdint cimport int32_t

from .runs cimport BLOCK_IN_CELL, CELL, FURNITURE, NONE, PARAGRAPH, PREFORMATTED, PROSE, ROW, SPACE
from .source cimport DEEPEST_NESTING, Source, Stretch

import html
import re

import turbohtml
from turbohtml import Element, Text

from fastcoref._core.markup import elements
from fastcoref._core.markup.source import NUMBER_MARK, too_deep
from fastcoref.errors import InputError


cdef dict GAPS = elements.GAPS, KINDS = elements.KINDS, LEVELS = elements.LEVELS
cdef set UNSEEN = elements.UNSEEN, NOTABLE = {*UNSEEN, *KINDS, *GAPS, "sup", "span"}
cdef dict RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
STYLING = re.compile(r"<(?:a|b|big|em|font|i|nobr|s|small|span|strike|strong|u)(?=[\s/>])", re.I)
REFERENCE = re.compile(r"&#?\w{1,32};?", re.ASCII)

# What holds inside an element.
cdef struct Within:
    int kind, depth
    bint is_power, in_cell, in_heading


@cython.final
cdef class Walk:
    """For passages it passes over furniture, and finds the tags that open and close around each run."""
    cdef readonly list runs, headings  # a heading is a start, an end and a level
    cdef readonly dict openings, closings  # by the start of a run, and by the end of one
    cdef public str title
    cdef Source source
    cdef bint for_passages, is_disordered
    cdef int gap
    cdef int32_t end
    cdef object opened  # the outermost element that has no text yet
    cdef object last_end  # of the text that the next end tag would follow

    def __init__(self, Source source not None, str written not None, bint for_passages):
        self.runs, self.headings, self.openings, self.closings, self.title = [], [], {}, {}, ""
        self.source, self.for_passages = source, for_passages
        tree = turbohtml.parse(written, source_locations=for_passages, allow_declarative_shadow_roots=False)
        for element in tree.iter_elements("title") if for_passages else ():
            if element.namespace == turbohtml.Namespace.HTML:
                self.title = source.restored(element.text)
                break
        self.walk(tree, Within(PROSE, 0, False, False, False))
        if self.is_disordered:
            self.restore_order()

    cdef int walk(self, parent, Within within) except -1:
        cdef Within inner
        cdef Py_ssize_t first
        cdef str tag
        if within.depth > DEEPEST_NESTING:
            raise too_deep()
        for node in parent:
            if type(node) is Text:
                self.read_text(node.data, within)
            elif type(node) is Element:
                tag, inner = node.tag, within
                if self.enter(node, tag, &inner):
                    first, inner.depth = len(self.runs), within.depth + 1
                    self.walk(node, inner)
                    if self.for_passages or tag in GAPS:
                        self.leave(node, tag, first, within)
        return 0

    cdef bint enter(self, element, str tag, Within* within) except -1:
        """Whether anything in it is wanted. `within` becomes what holds inside it."""
        if self.for_passages and tag not in UNSEEN and tag not in ("html", "body"):
            if elements.is_furniture(element):
                self.gap, self.opened, self.last_end = FURNITURE, None, None
                return False
            if self.opened is None and element.source_location:
                self.opened = element
        if tag not in NOTABLE and not within.in_heading:
            return True
        if tag in UNSEEN:
            return False
        if tag in ("a", "span"):
            if elements.is_link_mark(element, self.source.restored(element.text) if within.in_heading else ""):
                self.leave(element, tag, len(self.runs), within[0])
                return False
        self.part(tag, within[0])
        if tag in ("td", "th"):
            if self.for_passages and any(type(own) is Element for own in element.previous_siblings):
                self.add(self.end, self.end, "\t", PREFORMATTED)
                self.gap = CELL
            within.in_cell = True
        elif tag == "sup" and within.kind == PROSE:
            before = self.runs[len(self.runs) - 1][2] if self.runs else ""
            kind = elements.kind_of_superscript(element, self.source.restored(element.text), before)
            within.kind, within.is_power = kind or <int>PROSE, within.is_power or kind is None
        else:
            within.kind = max(within.kind, <int>KINDS.get(tag, 0))
            within.in_heading |= tag in LEVELS
        return True

    cdef int part(self, str tag, Within within) except -1:
        cdef int gap = GAPS.get(tag, 0)
        self.gap = max(self.gap, <int>BLOCK_IN_CELL if within.in_cell and gap == PARAGRAPH else gap)
        return 0

    cdef int leave(self, element, str tag, Py_ssize_t first, Within within) except -1:
        self.part(tag, within)
        if tag in LEVELS and first < len(self.runs) and not within.in_heading:
            self.headings.append((self.runs[first][0], self.end, LEVELS[tag]))
        if self.opened == element:
            self.opened = None
        if self.opened is not None or self.last_end is None or tag in ("html", "body"):
            return 0
        if location := element.source_location:
            end = self.source.place((location.end_tag or location.start_tag).end_offset, is_end=True)
            self.closings[self.last_end] = max(end, self.closings.get(self.last_end, 0))
        return 0

    cdef int read_text(self, str data, Within within) except -1:
        """After each number, the parser has its own reading of the stretch, and perhaps more."""
        cdef list parts = data.split(NUMBER_MARK)
        cdef Py_ssize_t place, n_read
        cdef str following
        if parts[0]:
            self.read_unnumbered(parts[0], within.kind)
        for place in range(1, len(parts) - 1, 2):
            n_read, following = self.read_stretch(int(parts[place]), within), parts[place + 1]
            if len(following) > n_read:
                self.read_unnumbered(following[n_read:], within.kind)
        return 0

    cdef Py_ssize_t read_stretch(self, size_t number, Within within) except -1:
        """The length of the parser's reading of it."""
        cdef Stretch stretch = self.source.stretches.at(number)
        cdef str own, string = self.source.strings[number]
        cdef Py_ssize_t n_read = 0
        if stretch.is_html and within.kind != PREFORMATTED and not string.isprintable():
            string = string.replace("\n", " ").replace("\r", " ").replace("\t", " ").replace("\f", " ")
        if not (stretch.is_html and "&" in string):
            own = string.translate(RAISED) if within.is_power and "&" not in string else string
            self.add(stretch.start, stretch.end, own, within.kind)
            return len(string) * stretch.is_html
        for start, end, own in decoded(stretch.start, string):
            self.add(start, end, own.translate(RAISED) if within.is_power else own, within.kind)
            n_read += len(own)
        return n_read

    cdef int read_unnumbered(self, str data, int kind) except -1:
        """White space between tags, or what only looks like a tag, as in a `textarea`."""
        if kind == PREFORMATTED or kind != PROSE and not data.isspace():
            return self.add(self.end, self.end, data.replace("\f\n", "\n"), kind)
        self.gap = max(self.gap, <int>SPACE)
        return 0

    cdef int add(self, int32_t start, int32_t end, str string, int kind) except -1:
        self.is_disordered |= start < self.end
        self.runs.append((start, end, string, self.gap, kind))
        self.gap, self.end = NONE, end
        if self.for_passages and string.strip():
            if self.opened is not None and (location := self.opened.source_location):
                self.openings[start] = self.source.place(location.start_tag.start_offset, is_end=False)
            self.opened, self.last_end = None, end
        return 0

    cdef int restore_order(self) except -1:
        """The standard moves a table's stray text before the table, but offsets must rise."""
        cdef int gap
        runs, self.runs, previous = self.runs, [], -1
        for start, end, number in sorted([(own[0], own[1], number) for number, own in enumerate(runs)]):
            string, gap, kind = runs[number][2:]
            self.runs.append((start, end, string, gap if number == previous + 1 else max(gap, <int>ROW), kind))
            previous = number
        self.headings.sort()
        return 0


cdef list decoded(int32_t start, str written):
    """Each character reference is a piece of its own."""
    cdef Py_ssize_t first, last, done = 0
    cdef list pieces = []
    for found in REFERENCE.finditer(written):
        first, last = found.span()
        if (string := html.unescape(found[0])) != found[0]:
            pieces += (start + done, start + first, written[done:first]), (start + first, start + last, string)
            done = last
    return [*pieces, (start + done, start + len(written), written[done:])]


def walk_of(Source source not None, *, bint for_passages):
    """Old pages leave hundreds of tags of style open. As comments of their length, they nest no more."""
    written = source.written()
    try:
        return Walk(source, written, for_passages)
    except InputError:
        return Walk(source, STYLING.sub(lambda found: "<?" + found[0][2:], written), for_passages)
