"""Turns Markdown into HTML as a renderer would, from pyromark's events, and keeps each part's place."""
cimport cython
from libc.stdint cimport int32_t

from ..base.vector cimport vector
from .source cimport DEEPEST_NESTING, Source

import re

import pyromark
from pyromark import Options

from fastcoref._core.markup.elements import NOTE_TAG
from fastcoref._core.markup.source import encodable, too_deep


OPTIONS = (
    Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
cdef dict INLINE = {"Emphasis": "span", "Strong": "span", "Strikethrough": "span", "Link": "a"}
cdef dict TAGS = INLINE | {"Image": "picture", "Paragraph": "p", "CodeBlock": "pre", "List": "ul", "Item": "li"}
TAGS |= {"Table": "table", "TableHead": "tr", "TableRow": "tr", "TableCell": "td"}
cdef set NEEDS_NO_END = {"br", "hr", "img", "li", "p", "wbr"}

DEEP_QUOTES = re.compile(f"(?m)^(?:> ?){{{DEEPEST_NESTING + 1}}}")  # refused before they are parsed
URL = re.compile(r"(?:\b[a-z]{2,8}://|\bwww\.)[^\s<>]+")
AFTER_URL = ".,;:!?)\"'”’"
NOTE_MARK = re.compile(r"\[\^([\w-]{1,40})\]")
TAG_NAME = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]*)")


cdef int place_bytes(str body, int32_t skipped, vector[int32_t]& places) except -1:
    """The character that each byte of UTF-8 belongs to, since the parser counts bytes."""
    cdef bytes content = body.encode()
    cdef int32_t index, place = skipped - 1
    places.resize(len(content) + 1, skipped + len(body))
    for index in range(len(content)):
        place += content[index] & 0b1100_0000 != 0b1000_0000
        places[index] = place
    return 0


cdef inline tuple named(event):
    """The parser gives a name, or a dictionary from the name to the details."""
    if type(event) is dict:
        for name, details in (<dict>event).items():
            return name, details
    return event, None


@cython.final
cdef class Rendering:
    """It begins at `body_start`. Without `all_tags`, it leaves out the inline tags that mean nothing to the prose."""
    cdef readonly Source source
    cdef readonly list frozen, raw_html
    cdef str text
    cdef bint all_tags
    cdef int32_t hidden_to
    cdef list open_tags  # of each open element, or "" if none was written
    cdef list html  # the lines of the open block of HTML
    cdef dict unclosed  # the parts that are inline start tags, by their names

    def __init__(self, str text not None, int32_t body_start, *, bint all_tags):
        cdef vector[int32_t] places
        cdef int32_t start, end
        cdef str name
        cdef dict bounds
        self.source, self.frozen, self.raw_html = Source(), [], []
        self.open_tags, self.html, self.unclosed = [], [], {}
        self.text, self.hidden_to, self.all_tags = text, body_start, all_tags
        body = encodable(text[body_start:])
        if ">" in body and DEEP_QUOTES.search(body):
            raise too_deep()
        place_bytes(body, body_start, places)
        for event, bounds in pyromark.events_with_range(body, options=OPTIONS):
            (name, value), start, end = named(event), places.at(bounds["start"]), places.at(bounds["end"])
            if name == "Start":
                self.open_element(value, start, end)
            elif name == "End":
                self.close_element(value, end)
            elif start >= self.hidden_to:
                self.add_leaf(name, value, start, end)

    cdef int add_leaf(self, str name, value, int32_t start, int32_t end) except -1:
        if self.html or name == "Html":
            self.html.append((start, end))
        elif name == "Text":
            self.add_run(value, start, end)
        elif name == "Code":
            self.add_wrapped("code", start, end, value)
        elif name == "SoftBreak":
            self.source.add_text(start, end, "\n")
        elif name in ("HardBreak", "Rule"):
            self.source.add_tag("<br>" if name == "HardBreak" else "<hr>", start, start)
        elif name == "FootnoteReference":
            self.add_wrapped(NOTE_TAG, start, end, f"[{value}]")
        elif name == "InlineHtml":
            self.add_inline_html(value, start, end)
        return 0

    cdef int add_wrapped(self, str tag, int32_t start, int32_t end, str string) except -1:
        cdef int32_t first = self.text.find(string, start, end)
        self.source.add_tag(f"<{tag}>", start, start)
        self.source.add_text(start if first < 0 else first, end if first < 0 else first + len(string), string)
        return self.source.add_tag(f"</{tag}>", end, end)

    cdef int add_run(self, str string, int32_t start, int32_t end) except -1:
        if string == "[" and (note := NOTE_MARK.match(self.text, start)):  # of a note that is elsewhere
            self.hidden_to = note.end()
            return self.add_wrapped(NOTE_TAG, start, note.end(), f"[{note[1]}]")
        if ("://" in string or "www." in string) and len(string) == end - start and "pre" not in self.open_tags:
            for found in URL.finditer(self.text, start, end):
                self.source.add_text(start, found.start(), self.text[start:found.start()])
                address = found[0].rstrip(AFTER_URL)
                start = found.start() + len(address)
                self.add_wrapped("code", found.start(), start, address)
            string = self.text[start:end]
        return self.source.add_text(start, end, string)

    cdef int add_inline_html(self, str written, int32_t start, int32_t end) except -1:
        if (tag := TAG_NAME.match(written)) and (name := tag[2].lower()) not in NEEDS_NO_END:
            if not tag[1]:
                self.unclosed.setdefault(name, []).append(len(self.source.parts))
            elif self.unclosed.get(name):
                self.unclosed[name].pop()
        return self.source.add_tag(written if tag else "<!---->", start, end)

    cdef int open_element(self, value, int32_t start, int32_t end) except -1:
        cdef str name, tag
        name, details = named(value)
        tag = details["level"].lower() if name == "Heading" else TAGS.get(name, "blockquote")
        link_type = details["link_type"] if name == "Link" else None
        if link_type in ("Shortcut", "Collapsed"):  # its text is also the name of its target
            self.frozen.append((start, end))
        if link_type in ("Autolink", "Email"):
            tag = "code"
        elif name == "HtmlBlock" or start < self.hidden_to or name in INLINE and not self.all_tags:
            tag = ""
        self.open_tags.append(tag)
        if len(self.open_tags) > DEEPEST_NESTING:
            raise too_deep()
        if tag:
            self.source.add_tag(f"<{tag}>", start, start)
        if name == "Image":
            self.source.add_tag(" ", start, start)
            self.hidden_to = max(self.hidden_to, end)
        elif name == "BlockQuote" and details:  # an alert, such as "[!NOTE]"
            self.add_wrapped(NOTE_TAG, start, start, details)
        elif name == "FootnoteDefinition":
            self.add_wrapped(NOTE_TAG, start, start, f"[{details}]")
        return 0

    cdef int close_element(self, value, int32_t end) except -1:
        if self.html:
            self.add_html_block()
        if self.unclosed and (type(value) is not str or value not in INLINE and value != "Image"):
            # A stray tag, as in `List<String>` or "use <title>", must not hide the text that follows.
            for numbers in self.unclosed.values():
                for number in numbers:
                    self.source.parts[number] = " "
            self.unclosed.clear()
        if tag := self.open_tags.pop():
            self.source.add_tag(f"</{tag}>", end, end)
        return 0

    cdef int add_html_block(self) except -1:
        """Spaces stand for the marks of the quotes and lists that it lies in."""
        first = done = self.html[0][0]
        lines = []
        for start, end in self.html:
            lines.append(" " * (start - done) + self.text[start:end])
            done = end
        self.source.add_tag("<p></p>", first, first)
        self.source.add_html(first, "".join(lines))
        self.raw_html.append((first, done))
        self.html.clear()
        return 0
