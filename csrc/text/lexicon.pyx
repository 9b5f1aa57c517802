"""What WordNet, name lists, gender counts and word clusters say of each word, found by its hash."""
cimport cython
from cpython.buffer cimport PyBUF_WRITE
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..base.doc cimport Doc, Token, fold
from ..base.hashing cimport empty_hash, hash_character
from ..base.keyindex cimport LOOK_AHEAD, NOT_FOUND
from ..base.prefetch cimport prefetch

import numpy as np

from fastcoref._util.arrays import damaged, require

# Mirrors `struct Lexeme`. A model holds one array for each field, beside the array "keys".
LEXEME_DTYPE = np.dtype(
    [("noun_lemma", "u4"), ("verb_lemma", "u4"), ("senses", "u4", (N_SENSES,)),
     ("hypernyms", "u4", (N_HYPERNYMS,)), ("antonym", "u4"), ("adjective_sense", "u4"), ("full_name", "u4"),
     ("cluster", "u2"), ("capitalised_cluster", "u2"),
     ("male_share", "u1"), ("female_share", "u1"), ("neuter_share", "u1"), ("plural_share", "u1"),
     ("name_female_share", "u1"), ("name_frequency", "u1"), ("noun_gender", "u1"), ("noun_class", "u1"),
     ("noun_supersense", "u1"), ("verb_supersense", "u1"), ("flags", "u1"), ("name_class", "u1")],
    align=True,
)
assert LEXEME_DTYPE.itemsize == sizeof(Lexeme)

N_LEXICOGRAPHER_FILES = 45
ROWS_PER_BLOCK = 4096
LARGEST_VALUES = {
    "name_frequency": 32,
    "noun_gender": GENDER_NEUTER,
    "noun_class": CLASS_ABSTRACT,
    "name_class": CLASS_ABSTRACT,
    "noun_supersense": N_LEXICOGRAPHER_FILES,
    "verb_supersense": N_LEXICOGRAPHER_FILES,
    "flags": SPEECH_VERB | COMMON_WORD | PROPER_NOUN,
}


cdef enum:
    FIRST_ACCENTED = 0xE0
    LAST_ACCENTED = 0xFF
    FIRST_COMBINING = 0x300
    LAST_COMBINING = 0x36F

cdef const char* PLAIN_LETTERS = b"aaaaaaaceeeeiiiidnooooo/ouuuuyty"  # from FIRST_ACCENTED on


cdef uint64_t norm_without_accents(Doc doc, const Token* token) noexcept nogil:
    cdef uint64_t state = empty_hash()
    cdef uint32_t character
    cdef int32_t index
    for index in range(token.start, token.end):
        character = fold(doc.character(index))
        if FIRST_ACCENTED <= character <= LAST_ACCENTED:
            character = PLAIN_LETTERS[character - FIRST_ACCENTED]
        if not FIRST_COMBINING <= character <= LAST_COMBINING:
            state = hash_character(state, character)
    return state


def checked_column(arrays, name, n_words):
    field = LEXEME_DTYPE[name]
    column = require(arrays, name, field.base, (n_words, *field.shape))
    if name in LARGEST_VALUES and column.max(initial=0) > LARGEST_VALUES[name]:
        raise damaged(f"the lexicon's {name!r} holds a value above {int(LARGEST_VALUES[name])}")
    return column


@cython.final
cdef class Lexicon(Step):
    def __cinit__(self, arrays):
        keys = require(arrays, "keys", np.uint64, (None,))
        columns = {name: checked_column(arrays, name, len(keys)) for name in LEXEME_DTYPE.names}
        self.index = KeyIndex(keys)
        self.lexemes.resize(len(keys) + 1)
        memory = PyMemoryView_FromMemory(<char*>self.lexemes.data(), self.lexemes.size() * sizeof(Lexeme), PyBUF_WRITE)
        known = np.frombuffer(memory, dtype=LEXEME_DTYPE)[1:]
        # A block at a time, so that its rows stay in the cache from one field to the next.
        for start in range(0, len(keys), ROWS_PER_BLOCK):
            block = slice(start, start + ROWS_PER_BLOCK)
            for name, column in columns.items():
                known[name][block] = column[block]

    def look_up(self, Doc doc not None):
        """Set `Token.lexeme` for every token. The sources spell "café" and "Zoë" without accents."""
        with nogil:
            self.fill(doc)

    cdef int fill(self, Doc doc) except -1 nogil:
        cdef int32_t index, row
        for index in range(doc.n_tokens):
            self.index.expect(doc.tokens[min(index + LOOK_AHEAD, doc.n_tokens)].norm)
            row = self.index.find(doc.tokens[index].norm)
            if row == NOT_FOUND:
                row = self.index.find(norm_without_accents(doc, &doc.tokens[index]))
            doc.tokens[index].lexeme = row + 1
            prefetch(&self.lexemes[row + 1].cluster)
        return 0

    def lexeme_array(self):
        """A read-only copy of the lexemes, as a NumPy record array that `Token.lexeme` indexes."""
        cdef char* memory = <char*>self.lexemes.data()
        return np.frombuffer(memory[:self.lexemes.size() * sizeof(Lexeme)], dtype=LEXEME_DTYPE)
