"""Candidate mention heads: several sources merged so that no two overlap, or the heads of given spans."""
cimport cython
from libcpp.algorithm cimport stable_sort

from ..base.doc cimport NONE, SPEAKER_LABEL, Span, without_ornaments
from ..base.symbols cimport (
    DEP_CC, DEP_COMPOUND, DEP_CONJ, DEP_DET, DEP_EXPL, DEP_FIXED, DEP_FLAT, DEP_NUMMOD, TAG_CD, TAG_DT, TAG_PRP,
    TAG_PRP_POSSESSIVE, is_noun, is_proper_noun, is_punctuation, is_verb,
)
from ..marks.chunker cimport Chunk, Chunker
from .candidates cimport FROM_NAMES, FROM_TAGGER, FROM_TREES

from fastcoref.errors import InputError


cdef int32_t highest_token(Analysis analysis, int32_t start, int32_t end) noexcept nogil:
    """Of the tokens governed from outside the span, the first that looks most like a mention's head."""
    cdef int32_t index, governor, best = start
    cdef int tag, merit, best_merit = -1
    for index in range(start, end):
        governor, tag = analysis.governor(index), analysis.tokens[index].tag
        if start <= governor < end:
            continue
        if is_noun(tag) or tag == TAG_PRP:
            merit = 3 if analysis.tokens[index].label == DEP_COMPOUND else 4
        elif tag == TAG_CD or is_verb(tag):
            merit = 2
        else:
            merit = not is_punctuation(tag)
        # Among the parts of one compound the last is the head.
        if merit > best_merit or (merit == best_merit and analysis.tokens[best].label == DEP_COMPOUND):
            best, best_merit = index, merit
    return best


cdef int32_t conjunction_of(Analysis analysis, int32_t first_conjunct, int32_t end) noexcept nogil:
    """The "and" or "or" of a coordination that ends before `end`."""
    cdef int32_t conjunct = analysis.nodes[first_conjunct].first_child, child, found = NONE
    while conjunct != NONE and conjunct < end:
        if analysis.tokens[conjunct].label == DEP_CONJ:
            child = analysis.nodes[conjunct].first_child
            while child != NONE:
                if analysis.tokens[child].label == DEP_CC and first_conjunct < child < end:
                    found = child
                child = analysis.nodes[child].next_sibling
        conjunct = analysis.nodes[conjunct].next_sibling
    return found


cdef Span head_of(Analysis analysis, int32_t start, int32_t end, bint conjunctions) noexcept nogil:
    """A whole name, the conjunction of a coordination, or else one token."""
    cdef int32_t root = highest_token(analysis, start, end), conjunction = conjunction_of(analysis, root, end)
    if conjunctions and conjunction != NONE:
        return Span(conjunction, conjunction + 1)
    return Span(max(start, analysis.nodes[root].name_start), min(end, analysis.nodes[root].name_end))


cdef bint heads_noun_phrase(Analysis analysis, int32_t index) noexcept nogil:
    cdef int tag = analysis.tokens[index].tag, label = analysis.tokens[index].label
    if tag == TAG_PRP or tag == TAG_PRP_POSSESSIVE:
        return True
    if is_proper_noun(tag):
        return analysis.nodes[index].name_root == index
    if label == DEP_FLAT or label == DEP_FIXED:
        return False
    if is_noun(tag):
        return label != DEP_COMPOUND
    return (tag == TAG_DT or tag == TAG_CD) and not (label in (DEP_DET, DEP_NUMMOD, DEP_COMPOUND, DEP_EXPL))


cdef bint comes_first(const Head& one, const Head& other) noexcept nogil:
    if one.start != other.start:
        return one.start < other.start
    return one.extent.end - one.extent.start < other.extent.end - other.extent.start


cdef int require_span(Analysis analysis, Py_ssize_t start, Py_ssize_t end) except -1:
    if not 0 <= start < end <= analysis.n_tokens:
        raise InputError(f"The span ({start}, {end}) is empty or outside the {analysis.n_tokens} tokens.")
    return 0


def find_heads(Analysis analysis not None, spans, *, bint conjunctions=True):
    """The head of each span of tokens. Without `conjunctions`, a coordination's is its first conjunct's."""
    cdef Span head
    heads = []
    for start, end in spans:
        require_span(analysis, start, end)
        head = head_of(analysis, start, end, conjunctions)
        heads.append((head.start, head.end))
    return heads


@cython.final
cdef class Heads:
    """Add the sources from the most trusted to the least: where proposals overlap, the first stands."""

    def __cinit__(self, Analysis analysis not None):
        self.analysis = analysis
        self.owners.assign(analysis.n_tokens, NONE)

    def __len__(self):
        return self.heads.size()

    cdef Head* propose(self, int32_t start, int32_t end, Source source) except? NULL nogil:
        """The head that now stands for the span, or NULL if it cuts across others or is no phrase."""
        cdef Span words = without_ornaments(self.analysis.tokens, Span(start, end))
        start, end = words.start, words.end
        cdef int32_t index, anchor = highest_token(self.analysis, start, end)
        if start == end or self.analysis.tokens[anchor].flags & SPEAKER_LABEL:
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
            tagger.find(self.analysis, chunks)
            for chunk in chunks:
                head = self.propose(chunk.start, chunk.end, FROM_TAGGER)
                if head != NULL:
                    head.margin = chunk.margin

    def add_noun_phrases(self):
        """The heads of all the trees' noun phrases, names, pronouns and coordinations."""
        cdef int32_t index, conjunction
        with nogil:
            for index in range(self.analysis.n_tokens):
                if heads_noun_phrase(self.analysis, index):
                    self.propose(self.analysis.nodes[index].name_start, self.analysis.nodes[index].name_end, FROM_TREES)
                    conjunction = conjunction_of(self.analysis, index, self.analysis.n_tokens)
                    if conjunction != NONE:
                        self.propose(conjunction, conjunction + 1, FROM_TREES)

    def add_named_entities(self):
        cdef Span name
        with nogil:
            for name in self.analysis.named_entities:
                self.propose(name.start, name.end, FROM_NAMES)

    def add_spans(self, spans, Source source):
        for start, end in spans:
            require_span(self.analysis, start, end)
            self.propose(start, end, source)

    def replaced_by(self, spans):
        """The heads of these whole mentions and no others. They keep what the sources said, and may overlap."""
        cdef Heads given = Heads(self.analysis)
        cdef Head head
        cdef Span place
        for start, end in spans:
            require_span(self.analysis, start, end)
            place = head_of(self.analysis, start, end, True)
            anchor = highest_token(self.analysis, place.start, place.end)
            head = Head(place.start, place.end, anchor, 0, Span(start, end), 0)
            if self.owners[head.anchor] != NONE:
                head.margin = self.heads[self.owners[head.anchor]].margin
                head.sources = self.heads[self.owners[head.anchor]].sources
            given.heads.push_back(head)
        given.put_in_order()
        return given

    def without(self, spans):
        """The heads that touch none of these spans."""
        cdef Heads others = Heads(self.analysis)
        cdef vector[uint8_t] touched = vector[uint8_t](self.analysis.n_tokens, False)
        cdef Head head
        cdef int32_t index
        for start, end in spans:
            require_span(self.analysis, start, end)
            for index in range(start, end):
                touched[index] = True
        for head in self.heads:
            if not any([touched[index] for index in range(head.start, head.end)]):
                others.heads.push_back(head)
        others.put_in_order()
        return others

    def with_mentions(self, spans):
        """Each of these spans becomes a whole mention, and takes the place of any candidate on the same head."""
        cdef Heads given = self.replaced_by(spans)
        cdef Heads others = self.without([(start, end) for start, end, _ in given.spans()])
        given.heads.insert(given.heads.end(), others.heads.begin(), others.heads.end())
        given.put_in_order()
        return given

    def spans(self):
        """The `(start, end, anchor)` of each head, in text order."""
        self.put_in_order()
        return [(head.start, head.end, head.anchor) for head in self.heads]
