"""The encoder's first stage: a vector for each word, a state for each token from those, and each token's tag."""
cimport cython
from libc.string cimport memcpy

from ..base.doc cimport CAPITALISED, NONE, NO_SPEAKER, PARAGRAPH_BEFORE, SENTENCE_START, Token
from ..base.hashing cimport combine
from ..base.keyindex cimport LOOK_AHEAD, NOT_FOUND
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.prefetch cimport prefetch
from ..base.symbols cimport N_LABELS, N_TAGS
from ..neural.lanes cimport MAX_WIDTH
from ..neural.layers cimport BLOCK, checked_width, load_layer, processor_for, sum_rows
from ..neural.neural cimport PANEL, lowest_bit
from ..text.lexicon cimport (
    CLASS_ABSTRACT, CLASS_ANIMAL, CLASS_DATE, CLASS_EVENT, CLASS_OBJECT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE,
    GENDER_FEMALE, GENDER_MALE,
)
from ..text.tagged cimport sex_of_name
from .reader cimport Piece
from .spellings cimport FIELD_SHAPE, FIELD_WORD, N_FIELDS, field_key

import numpy as np

from fastcoref._core.neural.layers import chosen_instruction_set
from fastcoref._util.arrays import require


cdef enum:
    MOST_WORD_BYTES = 1 << 24  # a document with more works its words out again whenever they are needed,
    FEW_KEPT = 1 << 13  # this many at a time, which is more than a reader's batch sees,
    KEPT_BEFORE = 256  # and from a little earlier, since mentions come in the order of their heads
    N_LEVELS = 4  # of the distance at which a word next stands
    FURTHEST_REPEAT = 1024
    PREFETCHED = 4  # tokens ahead
    N_TYPES = 10
    SHORT_TEXT = 64  # tokens

# By encoder_settings.GUM_TYPES.
cdef uint8_t[N_TYPES] CLASS_OF_TYPE = [
    CLASS_PERSON, CLASS_PLACE, CLASS_ORGANISATION, CLASS_OBJECT, CLASS_EVENT, CLASS_DATE, CLASS_OBJECT, CLASS_ANIMAL,
    CLASS_OBJECT, CLASS_ABSTRACT,
]

# Each has a row, and the bias follows them.
cdef enum Fact:
    OPENS_SENTENCE, OPENS_PARAGRAPH, OPENS_TEXT, CLOSES_TEXT, NEW_SPEAKER, KNOWN_SPEAKER, MALE_NAME, FEMALE_NAME
    WORD_BEFORE
    WORD_AFTER = WORD_BEFORE + N_LEVELS
    PAIR_BEFORE = WORD_AFTER + N_LEVELS
    PAIR_AFTER = PAIR_BEFORE + N_LEVELS
    QUOTED = PAIR_AFTER + N_LEVELS
    N_FACTS


@cython.final
cdef class Encoder:
    """Read-only once built, so threads can share it. Every instruction set gives the same results."""

    def __cinit__(self, arrays, Lexicon lexicon not None, instruction_set=None):
        self.instruction_set = chosen_instruction_set(instruction_set)
        self.processor, self.lexicon = processor_for(self.instruction_set), lexicon
        keys = require(arrays, "keys", np.uint64, (None,))
        self.index = KeyIndex(keys)
        self.table = require(arrays, "table", np.int8, (N_FIELDS + len(keys), None))
        self.word_units = checked_width("a word", self.table.shape[1], PANEL)
        self.table_scale = require(arrays, "table_scale", np.int16, (1,))[0]
        self.facts = require(arrays, "facts", np.int16, (N_FACTS + 1, self.word_units))
        self.reader = reader_of(arrays)(arrays, self.word_units, self.instruction_set)
        self.state_units = self.reader.state_units
        both = side_by_side(arrays, self.state_units)
        load_layer(&self.processor.kernels, &self.tagger, both, "both", self.state_units, 0, N_TAGS + N_TYPES)
        load_layer(&self.processor.kernels, &self.relations, arrays, "relations", self.state_units, 0, N_LABELS)


cdef object reader_of(arrays):
    """Each is imported only for a model that needs it."""
    if "places" in arrays:
        from fastcoref._core.encoder.transformer import Transformer

        return Transformer
    from fastcoref._core.encoder.lstm import Lstm

    return Lstm


cdef dict side_by_side(arrays, int state_units):
    """The types fit into the columns that the tags leave empty, and so cost nothing."""
    shapes = {"weights": (np.int8, (state_units,)), "bias": (np.int32, ()), "multipliers": (np.int32, ())}
    widths = {"tags": N_TAGS, "types": N_TYPES}
    return {
        f"both.{part}": np.concatenate(
            [require(arrays, f"{name}.{part}", dtype, (*rows, n)) for name, n in widths.items()], axis=-1
        )
        for part, (dtype, rows) in shapes.items()
    }


cdef inline void note_repeat(
    uint32_t* facts, const Token* tokens, int32_t earlier, int32_t later, Fact before, Fact after
) noexcept nogil:
    """In a book nearly every word stands again somewhere, which tells something only of a name."""
    cdef int32_t distance = later - earlier
    cdef int level = (distance > 8) + (distance > 32) + (distance > 128)
    if earlier != NONE and (distance <= FURTHEST_REPEAT or tokens[earlier].flags & tokens[later].flags & CAPITALISED):
        facts[later] |= 1 << (<int>before + level)
        facts[earlier] |= 1 << (<int>after + level)


cdef int find_facts(States states) except -1 nogil:
    cdef const Token* tokens = states.doc.tokens
    cdef int32_t index, n_tokens = states.doc.n_tokens
    cdef int sex
    cdef LastSeen words, pairs
    reserve(&words, n_tokens)
    reserve(&pairs, n_tokens)
    states.facts.resize(n_tokens)
    cdef uint32_t* facts = states.facts.data()
    for index in range(n_tokens):
        sex = sex_of_name(states.lexeme(index))
        if not states.hinted_genders.empty() and states.hinted_genders[index]:
            sex = states.hinted_genders[index]
        facts[index] = (
            (tokens[index].flags & SENTENCE_START != 0) << OPENS_SENTENCE
            | (index > 0 and tokens[index].flags & PARAGRAPH_BEFORE != 0) << OPENS_PARAGRAPH
            | (index == 0) << OPENS_TEXT | (index == n_tokens - 1) << CLOSES_TEXT
            | (index > 0 and tokens[index].speaker != tokens[index - 1].speaker) << NEW_SPEAKER
            | (tokens[index].speaker != NO_SPEAKER) << KNOWN_SPEAKER
            | (sex == GENDER_MALE) << MALE_NAME | (sex == GENDER_FEMALE) << FEMALE_NAME
            | (states.text.quotations[index] != 0) << QUOTED
        )
        note_repeat(facts, tokens, see(&words, tokens[index].norm, index), index, WORD_BEFORE, WORD_AFTER)
        note_repeat(
            facts, tokens, see(&pairs, combine(combine(0, tokens[index - 1].norm), tokens[index].norm), index),
            index, PAIR_BEFORE, PAIR_AFTER,
        )
    return 0


cdef inline int32_t row_of(States states, int field, int32_t token) noexcept nogil:
    cdef int32_t found = states.encoder.index.find(field_key(field, &states.doc.tokens[token], states.lexeme(token)))
    return field if found == NOT_FOUND else found + <int>N_FIELDS


cdef int find_rows(States states, Encoder encoder) except -1 nogil:
    cdef int32_t index, n_tokens = states.doc.n_tokens
    states.rows.resize(n_tokens + PREFETCHED)
    for index in range(n_tokens):
        encoder.index.expect(field_key(FIELD_WORD, &states.doc.tokens[min(index + LOOK_AHEAD, n_tokens)], NULL))
        states.rows[index] = row_of(states, FIELD_WORD, index)
    return 0


cdef void embed(States states, Encoder encoder, Span tokens, uint8_t* out) noexcept nogil:
    cdef int16_t values[MAX_WIDTH]
    cdef const int16_t* fact_rows[N_FACTS + 1]
    cdef const int8_t* table_rows[N_FIELDS]
    cdef const int32_t* rows = states.rows.data()
    cdef int32_t index
    cdef uint32_t facts
    cdef int field, n_facts, n_fields, width = encoder.word_units
    fact_rows[0] = &encoder.facts[<int>N_FACTS, 0]
    for index in range(tokens.start, tokens.end):
        prefetch(&encoder.table[rows[index + PREFETCHED], 0])
        table_rows[0], n_fields, n_facts, facts = &encoder.table[rows[index], 0], 1, 1, states.facts[index]
        # A listed word's row already holds all but its shape.
        for field in range(1 if rows[index] == FIELD_WORD else <int>FIELD_SHAPE, <int>N_FIELDS):
            table_rows[n_fields] = &encoder.table[row_of(states, field, index), 0]
            n_fields += 1
        while facts:
            fact_rows[n_facts] = &encoder.facts[lowest_bit(facts), 0]
            n_facts, facts = n_facts + 1, facts & (facts - 1)
        encoder.processor.lanes.word_values(fact_rows, n_facts, table_rows, n_fields, encoder.table_scale, width,
                                            values)
        encoder.processor.lanes.tanh_bytes(values, width, out)
        out += width


cdef inline int best_type(const int32_t* scores) noexcept nogil:
    cdef int number, best = 0
    for number in range(1, N_TYPES):
        best = number if scores[number] > scores[best] else best
    return best


cdef void tag_piece(States states, Encoder encoder, int32_t* sums, int32_t start, int32_t end) noexcept nogil:
    cdef int size, row, width = encoder.tagger.n_columns
    while start < end:
        size = min(<int>BLOCK, end - start)
        sum_rows(&encoder.processor.kernels, &encoder.tagger, states.state(start), encoder.state_units, size, sums)
        for row in range(size):
            encoder.processor.kernels.rescale(sums + row * width, encoder.tagger.multipliers.data(), width)
            states.text.tags[start + row] = encoder.processor.kernels.best_index(sums + row * width, 0, N_TAGS)
            states.text.classes[start + row] = CLASS_OF_TYPE[best_type(sums + row * width + <int>N_TAGS)]
        start += size


cdef int prepare(States states, Encoder encoder) except -1 nogil:
    cdef int32_t n_tokens = states.doc.n_tokens
    states.text.prepare()
    find_facts(states)
    find_rows(states, encoder)
    states.kept = Span(0, 0)
    states.most_kept = n_tokens if n_tokens <= MOST_WORD_BYTES // encoder.word_units else <int>FEW_KEPT
    states.words.allot(states.most_kept * encoder.word_units)
    states.states.allot(<size_t>n_tokens * encoder.state_units)
    return 0


cdef int read_pieces(States states, Encoder encoder) except -1 nogil:
    cdef vector[Piece] pieces
    cdef Aligned[int32_t] sums
    cdef int32_t start, end = 0, n_tokens = states.doc.n_tokens
    prepare(states, encoder)
    sums.allot(BLOCK * encoder.tagger.n_columns)
    while end < n_tokens:
        start = end
        pieces.clear()
        while end < n_tokens and <int>pieces.size() < encoder.reader.batch:
            pieces.push_back(encoder.reader.piece_from(end, n_tokens))
            end = pieces.back().own.end
        encoder.reader.read(
            pieces.data(), pieces.size(), states.words_of(pieces[0].seen.start, pieces.back().seen.end),
            states.state(start),
        )
        tag_piece(states, encoder, sums.data(), start, end)
    return 0


cdef int encode_together(Encoder encoder, vector[void*]& group) except -1 nogil:
    """The `States` of some short texts, which share the reader's products. It leaves any others to `encode`."""
    cdef vector[Piece] pieces
    cdef vector[void*] taken
    cdef Aligned[uint8_t] words, states
    cdef Aligned[int32_t] sums
    cdef int32_t size, n_tokens = 0
    cdef size_t number
    for number in range(group.size()):
        size = (<States>group[number]).doc.n_tokens
        if 0 < size <= SHORT_TEXT and encoder.reader.piece_from(0, size).own.end == size:
            pieces.push_back(Piece(Span(n_tokens, n_tokens + size), Span(n_tokens, n_tokens + size)))
            taken.push_back(group[number])
            n_tokens += size
    if taken.size() < 2:
        return 0
    words.allot(n_tokens * encoder.word_units)
    states.allot(n_tokens * encoder.state_units)
    sums.allot(BLOCK * encoder.tagger.n_columns)
    for number in range(taken.size()):
        give_words(<States>taken[number], encoder, words.data() + pieces[number].own.start * encoder.word_units)
    encoder.reader.read(pieces.data(), pieces.size(), words.data(), states.data())
    for number in range(taken.size()):
        take_states(<States>taken[number], encoder, states.data() + pieces[number].own.start * encoder.state_units,
                    sums.data())
    return 0


cdef int give_words(States own, Encoder encoder, uint8_t* words) except -1 nogil:
    prepare(own, encoder)
    memcpy(words, own.words_of(0, own.doc.n_tokens), own.doc.n_tokens * encoder.word_units)
    return 0


cdef void take_states(States own, Encoder encoder, const uint8_t* states, int32_t* sums) noexcept nogil:
    memcpy(own.state(0), states, own.doc.n_tokens * encoder.state_units)
    tag_piece(own, encoder, sums, 0, own.doc.n_tokens)
    own.is_encoded = True


@cython.final
cdef class States:
    """The document needs its lexemes. `genders` has pairs of a span of tokens and its `Gender`."""

    def __cinit__(self, Encoder encoder not None, Doc doc not None, genders=()):
        cdef Py_ssize_t start, end, index
        self.encoder, self.doc, self.text = encoder, doc, Tagged(doc, encoder.lexicon)
        if doc.cast is not None:
            encoder.lexicon.look_up(doc.cast)
        for (start, end), gender in genders:
            self.hinted_genders.resize(doc.n_tokens)
            for index in range(max(start, 0), min(end, doc.n_tokens)):
                self.hinted_genders[index] = gender

    cdef int encode(self) except -1 nogil:
        """Whoever needs the states calls this."""
        if not self.is_encoded:
            read_pieces(self, self.encoder)
            self.is_encoded = True
        return 0

    cdef void keep_words(self, int32_t first) noexcept nogil:
        first = max(0, min(first - KEPT_BEFORE, self.doc.n_tokens - self.most_kept))
        self.kept = Span(first, first + self.most_kept)
        embed(self, self.encoder, self.kept, self.words.data())

    cdef int relation(self, int32_t token) noexcept nogil:
        """Its symbols.Label. Few tokens need one, so it is read on demand."""
        cdef int32_t sums[<int>N_LABELS + <int>PANEL]
        cdef Layer* layer = &self.encoder.relations
        sum_rows(&self.encoder.processor.kernels, layer, self.state(token), self.encoder.state_units, 1, sums)
        self.encoder.processor.kernels.rescale(sums, layer.multipliers.data(), layer.n_columns)
        return self.encoder.processor.kernels.best_index(sums, 0, N_LABELS)

    def arrays(self):
        """Copies of each token's input, state and tag."""
        cdef Py_ssize_t first, end, n = self.doc.n_tokens
        with nogil:
            self.encode()
        words = bytearray()
        for first in range(0, n, FEW_KEPT // 2):
            end = min(n, first + FEW_KEPT // 2)
            words += (<char*>self.words_of(first, end))[:(end - first) * self.encoder.word_units]
        states = np.frombuffer((<char*>self.state(0))[:n * self.encoder.state_units], np.uint8)
        states = states.reshape(n, self.encoder.state_units)
        tags = np.frombuffer((<char*>self.text.tags.data())[:n], np.uint8)
        return np.frombuffer(words, np.uint8).reshape(n, self.encoder.word_units), states, tags
