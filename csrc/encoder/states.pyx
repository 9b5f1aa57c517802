"""The encoder's first stage: a vector for each word, a bidirectional LSTM over them, and each token's tag."""
cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from ..base.doc cimport CAPITALISED, NONE, NO_SPEAKER, PARAGRAPH_BEFORE, SENTENCE_START, Token
from ..base.hashing cimport combine
from ..base.keyindex cimport LOOK_AHEAD, NOT_FOUND
from ..base.lastseen cimport LastSeen, reserve, see
from ..base.prefetch cimport prefetch
from ..base.symbols cimport N_LABELS, N_TAGS
from ..neural.layers cimport add_state, load_layer, processor_for, sum_rows
from ..neural.neural cimport ACTIVATION_ZERO, PANEL, lowest_bit
from ..text.lexicon cimport (
    CLASS_ABSTRACT, CLASS_ANIMAL, CLASS_DATE, CLASS_EVENT, CLASS_OBJECT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE,
    GENDER_FEMALE, GENDER_MALE,
)
from ..text.tagged cimport sex_of_name
from .spellings cimport FIELD_SHAPE, FIELD_WORD, N_FIELDS, field_key

import numpy as np

from fastcoref._core.neural.layers import chosen_instruction_set
from fastcoref._util.arrays import damaged, require


cdef enum:
    PIECE = 1024  # a longer document goes through the LSTM in pieces,
    MARGIN = 48  # each with this many tokens of its neighbours
    MAX_LAYERS = 4
    N_LEVELS = 4  # of the distance at which a word next stands
    FURTHEST_REPEAT = 1024
    GATE_UNITS = 4 * LSTM_UNITS
    PREFETCHED = 4  # tokens ahead
    N_TYPES = 10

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

cdef cppclass Workspace:
    Aligned[uint8_t] outputs  # of a layer over one piece, and then of the next
    Aligned[int32_t] sums


@cython.final
cdef class Encoder:
    """Read-only once built, so threads can share it. Every instruction set gives the same results."""

    def __cinit__(self, arrays, Lexicon lexicon not None, instruction_set=None):
        cdef int n_layers = 1, number
        self.instruction_set = chosen_instruction_set(instruction_set)
        self.processor, self.lexicon = processor_for(self.instruction_set), lexicon
        keys = require(arrays, "keys", np.uint64, (None,))
        self.index = KeyIndex(keys)
        self.table = require(arrays, "table", np.int8, (N_FIELDS + len(keys), WORD_UNITS))
        self.table_scale = require(arrays, "table_scale", np.int16, (1,))[0]
        self.facts = require(arrays, "facts", np.int16, (N_FACTS + 1, WORD_UNITS))
        while f"lstm{2 * n_layers}.weights" in arrays:
            n_layers += 1
        if n_layers > MAX_LAYERS:
            raise damaged(f"the encoder has {n_layers} layers")
        self.lstms.resize(2 * n_layers)
        for number in range(2 * n_layers):
            load_layer(&self.processor.kernels, &self.lstms[number], arrays, f"lstm{number}",
                       <int>WORD_UNITS if number < 2 else <int>STATE_UNITS, LSTM_UNITS, GATE_UNITS)
        both = side_by_side(arrays)
        load_layer(&self.processor.kernels, &self.tagger, both, "both", STATE_UNITS, 0, N_TAGS + N_TYPES)
        load_layer(&self.processor.kernels, &self.relations, arrays, "relations", STATE_UNITS, 0, N_LABELS)


cdef dict side_by_side(arrays):
    """The types fit into the columns that the tags leave empty, and so cost nothing."""
    shapes = {"weights": (np.int8, (STATE_UNITS,)), "bias": (np.int32, ()), "multipliers": (np.int32, ())}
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


cdef int find_facts(States states, vector[uint32_t]& facts) except -1 nogil:
    """A set of `Fact` for each token."""
    cdef const Token* tokens = states.doc.tokens
    cdef int32_t index, n_tokens = states.doc.n_tokens
    cdef int sex
    cdef LastSeen words, pairs
    reserve(&words, n_tokens)
    reserve(&pairs, n_tokens)
    facts.resize(n_tokens)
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
        note_repeat(facts.data(), tokens, see(&words, tokens[index].norm, index), index, WORD_BEFORE, WORD_AFTER)
        note_repeat(
            facts.data(), tokens, see(&pairs, combine(combine(0, tokens[index - 1].norm), tokens[index].norm), index),
            index, PAIR_BEFORE, PAIR_AFTER,
        )
    return 0


cdef inline int32_t row_of(States states, int field, int32_t token) noexcept nogil:
    cdef int32_t found = states.encoder.index.find(field_key(field, &states.doc.tokens[token], states.lexeme(token)))
    return field if found == NOT_FOUND else found + <int>N_FIELDS


cdef inline void add_table_row(Encoder encoder, int32_t row, int16_t* values) noexcept nogil:
    encoder.processor.lanes.add_scaled(values, &encoder.table[row, 0], WORD_UNITS, encoder.table_scale)


cdef int embed(States states, Encoder encoder) except -1 nogil:
    cdef vector[uint32_t] facts
    cdef vector[int32_t] rows
    cdef int16_t values[WORD_UNITS]
    cdef int32_t index, n_tokens = states.doc.n_tokens
    cdef int field
    find_facts(states, facts)
    rows.resize(n_tokens + PREFETCHED)
    for index in range(n_tokens):
        encoder.index.expect(field_key(FIELD_WORD, &states.doc.tokens[min(index + LOOK_AHEAD, n_tokens)], NULL))
        rows[index] = row_of(states, FIELD_WORD, index)
    states.words.allot(<size_t>n_tokens * WORD_UNITS)
    for index in range(n_tokens):
        prefetch(&encoder.table[rows[index + PREFETCHED], 0])
        memcpy(values, &encoder.facts[<int>N_FACTS, 0], sizeof(values))
        add_table_row(encoder, rows[index], values)
        # A listed word's row already holds all but its shape.
        for field in range(1 if rows[index] == FIELD_WORD else <int>FIELD_SHAPE, <int>N_FIELDS):
            add_table_row(encoder, row_of(states, field, index), values)
        while facts[index]:
            encoder.processor.lanes.add_values(values, &encoder.facts[lowest_bit(facts[index]), 0], WORD_UNITS)
            facts[index] &= facts[index] - 1
        encoder.processor.lanes.tanh_bytes(values, WORD_UNITS, states.word(index))
    return 0


cdef void run_direction(
    Processor* processor, Layer* layer, bint backward, const uint8_t* inputs, int n, int32_t* sums, uint8_t* outputs
) noexcept nogil:
    """It fills its own half of each row of the outputs."""
    cdef int16_t cells[LSTM_UNITS]
    cdef uint8_t blank[LSTM_UNITS]
    cdef int32_t* gates = sums + BLOCK * GATE_UNITS
    cdef uint8_t* state = blank
    cdef int done = 0, size, first, step, row
    memset(cells, 0, sizeof(cells))
    memset(blank, ACTIVATION_ZERO, sizeof(blank))
    while done < n:
        size = min(<int>BLOCK, n - done)
        first = n - done - size if backward else done
        sum_rows(&processor.kernels, layer, inputs + first * layer.depth, layer.depth, size, sums)
        for step in range(size):
            row = size - 1 - step if backward else step
            add_state(&processor.kernels, layer, state, LSTM_UNITS, sums + row * GATE_UNITS, gates)
            state = outputs + (first + row) * STATE_UNITS + backward * LSTM_UNITS
            processor.lanes.step_cells(gates, layer.multipliers.data(), cells, state)
        done += size


cdef void read_piece(States states, Encoder encoder, Workspace* work, int32_t start, int32_t end) noexcept nogil:
    cdef int32_t first = max(0, start - MARGIN), n = min(states.doc.n_tokens, end + MARGIN) - first
    cdef const uint8_t* inputs = states.word(first)
    cdef uint8_t* outputs
    cdef size_t layer
    cdef int backward
    for layer in range(encoder.lstms.size() // 2):
        outputs = work.outputs.data() + layer % 2 * n * STATE_UNITS
        for backward in range(2):
            run_direction(
                &encoder.processor, &encoder.lstms[2 * layer + backward], backward, inputs, n, work.sums.data(), outputs
            )
        inputs = outputs
    memcpy(states.state(start), inputs + (start - first) * STATE_UNITS, (end - start) * STATE_UNITS)


cdef inline int best_type(const int32_t* scores) noexcept nogil:
    cdef int number, best = 0
    for number in range(1, N_TYPES):
        best = number if scores[number] > scores[best] else best
    return best


cdef void tag_piece(States states, Encoder encoder, int32_t* sums, int32_t start, int32_t end) noexcept nogil:
    cdef int size, row, width = encoder.tagger.n_columns
    while start < end:
        size = min(<int>BLOCK, end - start)
        sum_rows(&encoder.processor.kernels, &encoder.tagger, states.state(start), STATE_UNITS, size, sums)
        for row in range(size):
            encoder.processor.kernels.rescale(sums + row * width, encoder.tagger.multipliers.data(), width)
            states.text.tags[start + row] = encoder.processor.kernels.best_index(sums + row * width, 0, N_TAGS)
            states.text.classes[start + row] = CLASS_OF_TYPE[best_type(sums + row * width + <int>N_TAGS)]
        start += size


cdef int read_pieces(States states, Encoder encoder) except -1 nogil:
    cdef Workspace work
    cdef int32_t start = 0, length, n_tokens = states.doc.n_tokens
    states.text.prepare()
    embed(states, encoder)
    states.states.allot(<size_t>n_tokens * STATE_UNITS)
    work.outputs.allot(2 * min(n_tokens, PIECE + 2 * MARGIN) * STATE_UNITS)
    work.sums.allot((BLOCK + 1) * GATE_UNITS)
    while start < n_tokens:
        length = (n_tokens - start) // ((n_tokens - start - 1) // <int>PIECE + 1)
        read_piece(states, encoder, &work, start, start + length)
        tag_piece(states, encoder, work.sums.data(), start, start + length)
        start += length
    return 0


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
        """Whoever needs the states calls this, so that a group of documents can give up the GIL just once."""
        if not self.is_encoded:
            read_pieces(self, self.encoder)
            self.is_encoded = True
        return 0

    cdef int relation(self, int32_t token) noexcept nogil:
        """Its symbols.Label. Few tokens need one, so it is read on demand."""
        cdef int32_t sums[<int>N_LABELS + <int>PANEL]
        cdef Layer* layer = &self.encoder.relations
        sum_rows(&self.encoder.processor.kernels, layer, self.state(token), STATE_UNITS, 1, sums)
        self.encoder.processor.kernels.rescale(sums, layer.multipliers.data(), layer.n_columns)
        return self.encoder.processor.kernels.best_index(sums, 0, N_LABELS)

    def arrays(self):
        """Copies of each token's input, state and tag."""
        cdef size_t n = self.doc.n_tokens
        self.encode()
        parts = (
            (<char*>self.word(0))[:n * WORD_UNITS], (<char*>self.state(0))[:n * STATE_UNITS],
            (<char*>self.text.tags.data())[:n],
        )
        words, states, tags = [np.frombuffer(part, np.uint8) for part in parts]
        return words.reshape(n, WORD_UNITS), states.reshape(n, STATE_UNITS), tags
