"""Candidate mention heads: several sources merged so that no two overlap, or the heads of given spans."""
cimport cython
from libcpp.algorithm cimport stable_sort

from ..text.analysis cimport NONE
from ..marks.chunker cimport Chunk, Chunker
from ..base.doc cimport SPEAKER_LABEL
from ..base.symbols cimport (
    DEP_CC, DEP_COMPOUND, DEP_CONJ, DEP_DET, DEP_EXPL, DEP_FIXED, DEP_FLAT, DEP_NUMMOD, TAG_CD, TAG_DT,
    TAG_PRP, TAG_PRP_POSSESSIVE, is_noun, is_proper_noun, is_punctuation, is_verb,
)

from fastcoref.errors import InputError


cdef int32_t highest_token(Analysis text, int32_t start, int32_t end) noexcept nogil:
    """Of the tokens governed from outside the span, the first that looks most like a mention's head."""
    cdef int32_t index, governor, best = start
    cdef int tag, merit, best_merit = -1
    for index in range(start, end):
        governor, tag = text.governor(index), text.tokens[index].tag
        if start <= governor < end:
            continue
        if is_noun(tag) or tag == TAG_PRP:
            merit = 3 if text.tokens[index].label == DEP_COMPOUND else 4
        elif tag == TAG_CD or is_verb(tag):
            merit = 2
        else:
            merit = not is_punctuation(tag)
        # Among the parts of one compound the last is the head.
        if merit > best_merit or (merit == best_merit and text.tokens[best].label == DEP_COMPOUND):
            best, best_merit = index, merit
    return best


cdef int32_t conjunction_of(Analysis text, int32_t first_conjunct, int32_t end) noexcept nogil:
    """The "and" or "or" of a coordination that ends before `end`."""
    cdef int32_t conjunct = text.nodes[first_conjunct].first_child, child, found = NONE
    while conjunct != NONE and conjunct < end:
        if text.tokens[conjunct].label == DEP_CONJ:
            child = text.nodes[conjunct].first_child
            while child != NONE:
                if text.tokens[child].label == DEP_CC and first_conjunct < child < end:
                    found = child
                child = text.nodes[child].next_sibling
        conjunct = text.nodes[conjunct].next_sibling
    return found


cdef Span head_of(Analysis text, int32_t start, int32_t end, bint conjunctions) noexcept nogil:
    """A whole name, the conjunction of a coordination, or else one token."""
    cdef int32_t root = highest_token(text, start, end), conjunction = conjunction_of(text, root, end)
    if conjunctions and conjunction != NONE:
        return Span(conjunction, conjunction + 1)
    return Span(max(start, text.nodes[root].name_start), min(end, text.nodes[root].name_end))


cdef bint heads_noun_phrase(Analysis text, int32_t index) noexcept nogil:
    cdef int tag = text.tokens[index].tag, label = text.tokens[index].label
    if tag == TAG_PRP or tag == TAG_PRP_POSSESSIVE:
        return True
    if is_proper_noun(tag):
        return text.nodes[index].name_root == index
    if label == DEP_FLAT or label == DEP_FIXED:
        return False
    if is_noun(tag):
        return label != DEP_COMPOUND
    return (tag == TAG_DT or tag == TAG_CD) and not (label in (DEP_DET, DEP_NUMMOD, DEP_COMPOUND, DEP_EXPL))


cdef bint comes_first(const Head& one, const Head& other) noexcept nogil:
    if one.start != other.start:
        return one.start < other.start
    return one.extent.end - one.extent.start < other.extent.end - other.extent.start


cdef int require_span(Analysis text, Py_ssize_t start, Py_ssize_t end) except -1:
    if not 0 <= start < end <= text.n_tokens:
        raise InputError(f"The span ({start}, {end}) is empty or outside the {text.n_tokens} tokens.")
    return 0


def find_heads(Analysis text not None, spans, *, bint conjunctions=True):
    """The head of each span of tokens. Without `conjunctions`, a coordination's is its first conjunct's."""
    cdef Span head
    heads = []
    for start, end in spans:
        require_span(text, start, end)
        head = head_of(text, start, end, conjunctions)
        heads.append((head.start, head.end))
    return heads


@cython.final
cdef class Heads:
    """Add the sources from the most trusted to the least: where proposals overlap, the first stands."""

    def __cinit__(self, Analysis text not None):
        self.text = text
        self.owners.assign(text.n_tokens, NONE)

    def __len__(self):
        return self.heads.size()

    cdef Head* propose(self, int32_t start, int32_t end, Source source) except? NULL nogil:
        """The head that now stands for the span, or NULL if it cuts across others or labels a speaker."""
        cdef int32_t index, anchor = highest_token(self.text, start, end)
        if self.text.tokens[anchor].flags & SPEAKER_LABEL:
            return NULL
        if self.owners[anchor] == NONE:
            for index in range(start, end):
                if self.owners[index] != NONE:
                    return NULL
            for index in range(start, end):
                self.owners[index] = self.heads.size()
            self.heads.push_back(Head(start, end, anchor, 0, Span(0, 0), 0))
        self.heads[self.owners[anchor]].sources |= source
        return &self.heads[self.owners[anchor]]

    cdef int put_in_order(self) except -1 nogil:
        cdef int32_t number, index
        stable_sort(self.heads.begin(), self.heads.end(), comes_first)
        for number in range(<int32_t>self.heads.size()):
            for index in range(self.heads[number].start, self.heads[number].end):
                self.owners[index] = number
        return 0

    def add_tagged(self, Chunker tagger not None):
        cdef vector[Chunk] chunks
        cdef Chunk chunk
        cdef Head* head
        with nogil:
            tagger.find(self.text, chunks)
            for chunk in chunks:
                head = self.propose(chunk.start, chunk.end, FROM_TAGGER)
                if head != NULL:
                    head.margin = chunk.margin

    def add_noun_phrases(self):
        """The heads of all the trees' noun phrases, names, pronouns and coordinations."""
        cdef int32_t index, conjunction
        with nogil:
            for index in range(self.text.n_tokens):
                if heads_noun_phrase(self.text, index):
                    self.propose(self.text.nodes[index].name_start, self.text.nodes[index].name_end, FROM_TREES)
                    conjunction = conjunction_of(self.text, index, self.text.n_tokens)
                    if conjunction != NONE:
                        self.propose(conjunction, conjunction + 1, FROM_TREES)

    def add_named_entities(self):
        cdef Span name
        with nogil:
            for name in self.text.named_entities:
                self.propose(name.start, name.end, FROM_NAMES)

    def add_spans(self, spans, Source source):
        for start, end in spans:
            require_span(self.text, start, end)
            self.propose(start, end, source)

    def replaced_by(self, spans):
        """The heads of these whole mentions and no others. They keep what the sources said, and may overlap."""
        cdef Heads given = Heads(self.text)
        cdef Head head
        cdef Span place
        for start, end in spans:
            require_span(self.text, start, end)
            place = head_of(self.text, start, end, True)
            anchor = highest_token(self.text, place.start, place.end)
            head = Head(place.start, place.end, anchor, 0, Span(start, end), 0)
            if self.owners[head.anchor] != NONE:
                head.margin = self.heads[self.owners[head.anchor]].margin
                head.sources = self.heads[self.owners[head.anchor]].sources
            given.heads.push_back(head)
        given.put_in_order()
        return given

    def require(self, spans):
        """Make each of these spans a whole mention. It takes the place of any candidate on the same head."""
        cdef Heads given = self.replaced_by(spans)
        cdef vector[Head] others
        cdef Head head
        cdef int32_t index
        for head in self.heads:
            if all([given.owners[index] == NONE for index in range(head.start, head.end)]):
                others.push_back(head)
        self.heads = given.heads
        self.heads.insert(self.heads.end(), others.begin(), others.end())
        self.owners.assign(self.text.n_tokens, NONE)
        self.put_in_order()

    def without_conjunctions(self):
        cdef Heads others = Heads(self.text)
        for head in self.heads:
            if self.text.tokens[head.anchor].label != DEP_CC:
                others.heads.push_back(head)
        others.put_in_order()
        return others

    def spans(self):
        """The `(start, end, anchor)` of each head, in text order."""
        self.put_in_order()
        return [(head.start, head.end, head.anchor) for head in self.heads]
