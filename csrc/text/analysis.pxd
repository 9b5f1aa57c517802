from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
cimport cython

from ..base.doc cimport NONE, Doc, Span, Token
from ..base.vector cimport vector
from .lexicon cimport Lexeme, Lexicon


# What the tree and the rest of the document say of one token. Token indexes may be NONE.
cdef struct Node:
    const Lexeme* lexeme
    uint64_t child_labels  # bit n is set if a child has Label n
    uint32_t lemma
    int32_t first  # the subtree covers tokens first to last, inclusive
    int32_t last
    int32_t first_child
    int32_t next_sibling
    int32_t depth
    int32_t determiner  # the child that is its determiner or possessor
    int32_t marker  # the child that is its preposition
    int32_t subject
    int32_t name_start  # the run of proper nouns that it is part of, or else the token alone
    int32_t name_end
    int32_t name_root
    int32_t previous_same  # the nearest content words with the same lemma
    int32_t next_same
    int32_t n_before  # how many such words come before it, and after
    int32_t n_after
    int32_t quotation
    int32_t title_start  # the longest gazetteer title that covers it; empty if there is none
    int32_t title_end
    uint8_t cohesion  # its NPMI with the token before, in levels from 1; 0 if unknown
    uint8_t name_class  # lexicon.NounClass of the named entity that it is in
    uint8_t word  # words.Word
    uint8_t hinted_gender  # lexicon.Gender, as the caller gave it
    bint reflexive

cdef struct Quotation:
    int32_t start  # the opening mark
    int32_t end  # past the closing mark
    int32_t speaker  # the subject of the verb of saying that reports it


@cython.final
cdef class Analysis:
    cdef readonly Doc doc
    cdef Lexicon lexicon
    cdef const Token* tokens
    cdef int32_t n_tokens
    cdef vector[Node] padded_nodes
    cdef Node* nodes  # padded like the tokens
    cdef vector[int32_t] open_brackets  # before each token and after the last, with quotation marks
    cdef vector[Quotation] quotations
    cdef vector[Span] named_entities

    cdef inline bint has_child(self, int32_t token, int label) noexcept nogil:
        return (self.nodes[token].child_labels >> label) & 1

    cdef inline bint dominates(self, int32_t ancestor, int32_t token) noexcept nogil:
        return self.nodes[ancestor].first <= token <= self.nodes[ancestor].last

    cdef inline int32_t governor(self, int32_t token) noexcept nogil:
        return NONE if self.tokens[token].head == token else self.tokens[token].head

    cdef inline uint64_t word_in_sentence(self, int32_t token, int32_t neighbour) noexcept nogil:
        """The neighbour's norm, or 0 across a sentence break."""
        if self.tokens[neighbour].sentence != self.tokens[token].sentence:
            return 0
        return self.tokens[neighbour].norm
