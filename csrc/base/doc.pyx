"""A document as the kernels see it: one flat array of tokens over the caller's own string."""
cimport cython
from libc.string cimport memset

from .hashing cimport empty_hash, hash_character
from .symbols cimport N_LABELS, N_TAGS
from .vector cimport prepare_to_throw

import numpy as np

from fastcoref.errors import InputError


cdef extern from "Python.h":
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)

cdef enum:
    SHAPE_RUN = 2  # a shape keeps this many characters of each run of one class
    DAGGER = 0x2020
    DOUBLE_DAGGER = 0x2021
    PARAGRAPH_SEPARATOR = 0x2029

MAX_CHARACTERS = 2**31 - 1024

# Mirrors `struct Token`, so that Python can read every field of every token in one copy.
TOKEN_DTYPE = np.dtype(
    [("form", "u8"), ("norm", "u8"), ("shape", "u4"), ("prefix", "u4"), ("suffix", "u4"), ("ending", "u4"),
     ("start", "i4"), ("end", "i4"), ("sentence", "i4"), ("head", "i4"), ("speaker", "i4"),
     ("lexeme", "i4"), ("flags", "u2"), ("tag", "u1"), ("label", "u1")],
    align=True,
)
assert TOKEN_DTYPE.itemsize == sizeof(Token)

cdef struct Attachment:
    int32_t head
    uint16_t tag
    uint16_t label

SYNTAX_DTYPE = np.dtype([("head", "i4"), ("tag", "u2"), ("label", "u2")])

cdef struct Spelling:
    int kind  # bytes to a character
    const void* data
    int32_t start
    int32_t end


cdef inline uint32_t character_class(uint32_t character) noexcept nogil:
    if character < 128:
        if c"a" <= character <= c"z":
            return c"x"
        if c"A" <= character <= c"Z":
            return c"X"
        return c"d" if c"0" <= character <= c"9" else character
    if is_letter(character):
        return c"X" if is_upper(character) else c"x"
    return c"d" if is_digit(character) else fold(character)


cdef inline uint32_t letter(const Spelling* word, int32_t index) noexcept nogil:
    return read_character(word.kind, word.data, index)


cdef inline uint32_t hash_folded(const Spelling* word, int32_t start, int32_t end) noexcept nogil:
    cdef uint64_t state = empty_hash()
    cdef int32_t index
    for index in range(max(start, word.start), min(end, word.end)):
        state = hash_character(state, fold(letter(word, index)))
    return <uint32_t>state


cdef inline bint is_picture(uint32_t character) noexcept nogil:
    """Emoji and dingbats, but not the signs of music, as in "C♯"."""
    return (
        0x1F000 <= character <= 0x1FAFF or 0x2B00 <= character <= 0x2BFF or 0x231A <= character <= 0x23FF
        or (0x2600 <= character <= 0x27BF and not 0x266D <= character <= 0x266F)
    )


cdef bint is_ornament(const Spelling* word) noexcept nogil:
    cdef int32_t index
    cdef uint32_t character
    for index in range(word.start, word.end):
        character = letter(word, index)
        if not (is_superscript(character) or character in (DAGGER, DOUBLE_DAGGER)):
            return index == word.start and is_picture(character) and not is_letter(letter(word, word.end - 1))
    return True


cdef inline Spelling spelling_of(Doc doc, Token* token) noexcept nogil:
    """What the model sees of a token. It knows ":)", and would take an unknown symbol for a name."""
    cdef Spelling word = Spelling(doc.text_kind, doc.text_data, token.start, token.end)
    while word.start < word.end and is_invisible(letter(&word, word.end - 1)):
        word.end -= 1
    while word.start < word.end and is_invisible(letter(&word, word.start)):
        word.start += 1
    if (word.start == word.end or letter(&word, word.start) >= 128) and is_ornament(&word):
        token.flags |= ORNAMENT
        return Spelling(1, <const char*>b":)", 0, 2)
    return word


cdef void describe_word(Doc doc, Token* token) noexcept nogil:
    cdef Spelling word = spelling_of(doc, token)
    cdef uint64_t form = empty_hash(), norm = empty_hash(), prefix = empty_hash(), shape = empty_hash()
    cdef uint32_t character, kind, previous_kind = 0
    cdef int32_t index, run = 0, n_upper = 0, n_lower = 0
    for index in range(word.start, word.end):
        character = letter(&word, index)
        form = hash_character(form, character)
        norm = hash_character(norm, fold(character))
        prefix = norm if index < word.start + 3 else prefix
        kind = character_class(character)
        run = run + 1 if kind == previous_kind else 1
        previous_kind = kind
        if run <= SHAPE_RUN:
            shape = hash_character(shape, kind)
        n_upper += kind == c"X"
        n_lower += kind == c"x"
        if kind == c"d":
            token.flags |= HAS_DIGIT
    token.form, token.norm, token.shape = form, norm, <uint32_t>shape
    token.prefix = <uint32_t>prefix
    token.suffix = hash_folded(&word, word.end - 3, word.end)
    token.ending = hash_folded(&word, word.end - 2, word.end)
    if n_upper + n_lower:
        token.flags |= HAS_LETTER
    if n_upper > 1 and not n_lower:
        token.flags |= ALL_CAPS
    if character_class(letter(&word, word.start)) == c"X":
        token.flags |= CAPITALISED


cdef uint16_t describe_gap(Doc doc, int32_t start, int32_t end) noexcept nogil:
    cdef int32_t index, n_breaks = 0
    cdef uint32_t character
    while start < end and is_invisible(doc.character(start)):
        start += 1
    if start == end:
        return 0
    for index in range(start, end):
        character = doc.character(index)
        if character == c"\r":
            n_breaks += index + 1 == end or doc.character(index + 1) != c"\n"
        elif character == c"\n" or character == c"\v" or character == 0x85 or character == 0x2028:
            n_breaks += 1
        elif character == c"\f" or character == PARAGRAPH_SEPARATOR:
            n_breaks += 2
    return SPACE_BEFORE | (LINE_BEFORE if n_breaks else 0) | (PARAGRAPH_BEFORE if n_breaks > 1 else 0)


@cython.final
cdef class Doc:
    """Starts with no tokens. Each stage of the front end fills in its own fields."""

    def __cinit__(self, str text not None):
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. Split it."
            )
        prepare_to_throw()
        self.text, self.narrator = text, NONE
        self.n_characters = len(text)
        self.text_kind = PyUnicode_KIND(text)
        self.text_data = PyUnicode_DATA(text)
        self.set_tokens(vector[Span]())

    cdef int set_tokens(self, const vector[Span]& spans) except -1 nogil:
        """Take these non-empty, ordered spans as the tokens of one sentence."""
        cdef Token blank
        cdef Token* token
        cdef int32_t index, gap_start = 0
        memset(&blank, 0, sizeof(Token))
        blank.sentence = -1
        blank.speaker = NO_SPEAKER
        self.n_tokens = spans.size()
        self.padded_tokens.assign(self.n_tokens + 2 * PADDING, blank)
        self.tokens = self.padded_tokens.data() + <int>PADDING
        for index in range(self.n_tokens):
            token = &self.tokens[index]
            token.start, token.end, token.head = spans[index].start, spans[index].end, index
            token.flags = describe_gap(self, gap_start, token.start)
            describe_word(self, token)
            gap_start = token.end
        return self.index_sentences()

    cdef int index_sentences(self) except -1 nogil:
        """Number the sentences from the tokens' SENTENCE_START flags."""
        cdef int32_t index
        self.sentence_bounds.clear()
        if self.n_tokens:
            self.tokens[0].flags |= SENTENCE_START
        for index in range(self.n_tokens):
            if self.tokens[index].flags & SENTENCE_START:
                self.sentence_bounds.push_back(index)
            self.tokens[index].sentence = self.sentence_bounds.size() - 1
        self.n_sentences = self.sentence_bounds.size()
        self.sentence_bounds.push_back(self.n_tokens)
        return 0

    @staticmethod
    def from_spans(str text, spans, sentence_starts=()):
        """A document with the given character spans as tokens, and sentences starting at the given tokens."""
        cdef Doc doc = Doc(text)
        cdef vector[Span] checked
        cdef Py_ssize_t start, end, previous_end = 0
        for start, end in spans:
            if not previous_end <= start < end <= doc.n_characters:
                raise InputError(f"The token ({start}, {end}) is empty, out of order or outside the text.")
            checked.push_back(Span(start=start, end=end))
            previous_end = end
        doc.set_tokens(checked)
        for start in sentence_starts:
            if not 0 <= start < doc.n_tokens:
                raise InputError(f"A sentence starts at token {start}, but there are {doc.n_tokens} tokens.")
            doc.tokens[start].flags |= SENTENCE_START
        doc.index_sentences()
        return doc

    @staticmethod
    def from_sentences(sentences):
        """A document of non-empty sentences of non-empty tokens. Its text is the tokens joined by spaces."""
        cdef vector[Span] spans
        cdef vector[int32_t] sentence_starts
        cdef Py_ssize_t position = 0, start
        sentences = list(sentences)
        cdef Doc doc = Doc(" ".join([" ".join(sentence) for sentence in sentences]))
        for sentence in sentences:
            sentence_starts.push_back(spans.size())
            for word in sentence:
                if not 0 < len(word) <= doc.n_characters - position:
                    raise InputError(f"Token {spans.size()} is empty. Remove or replace it.")
                spans.push_back(Span(start=position, end=position + len(word)))
                position += len(word) + 1
            if spans.size() == <size_t>sentence_starts.back():
                raise InputError(f"Sentence {sentence_starts.size() - 1} is empty. Remove it.")
        doc.set_tokens(spans)
        for start in sentence_starts:
            doc.tokens[start].flags |= SENTENCE_START
        doc.index_sentences()
        return doc

    def set_syntax(self, tags, heads, labels):
        """Take a tag, head and label for every token. Heads must form trees within sentences."""
        cdef vector[int32_t] tag_ids, governors, label_ids
        cdef int32_t index, head
        extend(tag_ids, tags)
        extend(governors, heads)
        extend(label_ids, labels)
        if not <size_t>self.n_tokens == tag_ids.size() == governors.size() == label_ids.size():
            raise InputError(f"The syntax must have a tag, head and label for all {self.n_tokens} tokens.")
        for index in range(self.n_tokens):
            head = governors[index]
            if not (0 <= tag_ids[index] < N_TAGS and 0 <= label_ids[index] < N_LABELS):
                raise InputError(f"Token {index} has an unknown tag or label.")
            if not 0 <= head < self.n_tokens or self.tokens[head].sentence != self.tokens[index].sentence:
                raise InputError(f"The head of token {index} is outside its sentence. Correct the tree.")
        require_acyclic(governors)
        for index in range(self.n_tokens):
            self.tokens[index].tag = tag_ids[index]
            self.tokens[index].head = governors[index]
            self.tokens[index].label = label_ids[index]
        self.is_parsed = True

    def set_speakers(self, speakers):
        """Take a speaker's number, or -1, for every token."""
        cdef const int32_t[::1] numbers = np.ascontiguousarray(speakers, np.int32)
        cdef int32_t index
        if numbers.shape[0] != self.n_tokens:
            raise InputError(f"There are {numbers.shape[0]} speakers for {self.n_tokens} tokens.")
        for index in range(self.n_tokens):
            self.tokens[index].speaker = max(numbers[index], NO_SPEAKER)

    def set_cast(self, names, narrator=None):
        """Take the name of each speaker, and of whoever says "I" outside quotations."""
        members = [*names, narrator] if narrator else list(names)
        self.cast = Doc.from_sentences([name.split() or ["-"] for name in members]) if members else None
        self.narrator = len(members) - 1 if narrator else NONE

    def set_labels(self, spans):
        """Mark spans of tokens as speakers' labels. Each becomes a sentence of its own."""
        cdef Py_ssize_t start, end, index
        for start, end in spans:
            if not 0 <= start < end <= self.n_tokens:
                raise InputError(f"The label ({start}, {end}) is empty or outside the {self.n_tokens} tokens.")
            for index in range(start, end):
                self.tokens[index].flags = self.tokens[index].flags & ~SENTENCE_START | SPEAKER_LABEL
            self.tokens[start].flags |= SENTENCE_START
            if end < self.n_tokens:
                self.tokens[end].flags |= SENTENCE_START
        self.index_sentences()

    def token_offsets(self):
        """The starts and the ends of the tokens, in characters."""
        cdef int32_t[:, ::1] view
        cdef int32_t index
        view = offsets = np.empty((2, self.n_tokens), np.int32)
        for index in range(self.n_tokens):
            view[0, index], view[1, index] = self.tokens[index].start, self.tokens[index].end
        return offsets[0], offsets[1]

    def syntax_array(self):
        """Each token's head, tag and label, as a NumPy record array."""
        cdef vector[Attachment] rows = vector[Attachment](self.n_tokens)
        cdef int32_t index
        for index in range(self.n_tokens):
            rows[index] = Attachment(self.tokens[index].head, self.tokens[index].tag, self.tokens[index].label)
        return np.frombuffer((<char*>rows.data())[:rows.size() * sizeof(Attachment)], dtype=SYNTAX_DTYPE)

    def token_array(self):
        """A read-only copy of the tokens, as a NumPy record array."""
        return np.frombuffer((<char*>self.tokens)[:self.n_tokens * sizeof(Token)], dtype=TOKEN_DTYPE)

    def sentence_array(self):
        """The first token of each sentence, then the number of tokens."""
        content = (<char*>self.sentence_bounds.data())[:self.sentence_bounds.size() * sizeof(int32_t)]
        return np.frombuffer(content, dtype=np.int32)


cdef class Step:
    """A stage of the front end, as the driver calls it."""

    cdef int fill(self, Doc doc) except -1 nogil:
        with gil:
            raise NotImplementedError


cdef int extend(vector[int32_t]& numbers, values) except -1:
    for value in values:
        numbers.push_back(<int32_t>value)
    return 0


cdef int require_acyclic(const vector[int32_t]& heads) except -1:
    cdef vector[int32_t] first_visitor = vector[int32_t](heads.size(), -1)
    cdef int32_t start, node
    for start in range(<int32_t>heads.size()):
        node = start
        while first_visitor[node] < 0:
            first_visitor[node] = start
            node = heads[node]
        if first_visitor[node] == start and heads[node] != node:
            raise InputError(f"The dependency tree has a cycle at token {node}. Correct the tree.")
    return 0


def norm_hash(str word not None):
    """The `Token.norm` of a word."""
    cdef uint64_t state = empty_hash()
    cdef Py_UCS4 character
    for character in word:
        state = hash_character(state, fold(character))
    return state
