"""A table of hashed titles, and the longest-match scan that finds them in a document."""
cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..base.doc cimport CAPITALISED, SENTENCE_START, SPACE_BEFORE, Token, fold
from ..base.hashing cimport empty_hash, hash_character
from ..base.prefetch cimport prefetch
from ..base.symbols cimport N_TAGS, TAG_NNPS, TAG_NNS, is_proper_noun, is_punctuation, is_verb
from ..base.vector cimport vector
from ..text.analysis cimport Analysis, Node
from .title_keys cimport (
    BUCKET_SLOTS, IS_PREFIX, IS_TITLE, MAX_PROBES, SLOT_FLAGS, Characters, TitleKey, add_character, add_characters,
    bucket_start, character_at, characters_of, empty_key, end_without_qualifier, fingerprint_of, is_word_character,
    next_address,
)

import numpy as np

from fastcoref._util.arrays import damaged, require
from fastcoref._core.base.symbols import tag_id
from fastcoref.errors import InputError


cdef enum:
    MAX_TITLE_TOKENS = 64
    BATCH = 32  # keys are hashed this far ahead, so that their buckets are in the cache when they are read
    N_RESPELLINGS = 21

# Turns a plural into its singular.
cdef struct Respelling:
    int n_dropped
    const char* ending

cdef struct Match:
    int32_t start
    int32_t end
    const Respelling* singular  # NULL if the title is spelled as in the text

cdef Respelling[N_RESPELLINGS] RESPELLINGS
cdef bint[N_TAGS] STARTS_TITLE

_ENDINGS = [
    (b"s", b""), (b"es", b""), (b"ies", b"y"), (b"en", b"an"), (b"ves", b"f"), (b"ves", b"fe"), (b"ren", b""),
    (b"es", b"is"), (b"a", b"um"), (b"a", b"on"), (b"i", b"us"), (b"i", b"o"), (b"ices", b"ex"), (b"ces", b"x"),
    (b"ice", b"ouse"), (b"eet", b"oot"), (b"eeth", b"ooth"), (b"eese", b"oose"), (b"zes", b""),
    (b"ople", b"rson"), (b"era", b"us"),
]


cdef int fill_tables() except -1:
    cdef int index
    for index in range(N_RESPELLINGS):
        plural, singular = _ENDINGS[index]
        RESPELLINGS[index].n_dropped = len(plural)
        RESPELLINGS[index].ending = singular
    closed = {tag_id(name) for name in "CC DT EX IN MD PDT POS PRP PRP$ RP TO WDT WP WP$ WRB".split()}
    for index in range(N_TAGS):
        STARTS_TITLE[index] = not (index in closed or is_verb(index) or is_punctuation(index))
    return 0


fill_tables()


cdef inline void expect(Gazetteer titles, const TitleKey* key) noexcept nogil:
    cdef const uint64_t* bucket = titles.slots + bucket_start(key.djb2, titles.n_buckets)
    prefetch(bucket)
    prefetch(bucket + <int>BUCKET_SLOTS - 1)  # a model's array need not start on a cache line


cdef inline int flags_of(Gazetteer titles, const TitleKey* key) noexcept nogil:
    cdef uint64_t difference, flags = 0, address = key.djb2, fingerprint = fingerprint_of(key)
    cdef const uint64_t* bucket
    cdef int _probe, slot
    for _probe in range(MAX_PROBES):
        bucket = titles.slots + bucket_start(address, titles.n_buckets)
        for slot in range(BUCKET_SLOTS):
            difference = bucket[slot] ^ fingerprint
            flags |= difference & -<uint64_t>(difference <= SLOT_FLAGS)
        if flags or not bucket[BUCKET_SLOTS - 1]:
            break
        address = next_address(address, fingerprint)
    return <int>flags


cdef inline Characters characters(Analysis analysis) noexcept nogil:
    return Characters(analysis.doc.text_kind, analysis.doc.text_data)


cdef const Respelling* singular_of(Analysis analysis, int32_t index) noexcept nogil:
    """A lemma is only a hash, and DJB2 needs letters: find the spelling that has that hash."""
    cdef const Token* token = &analysis.tokens[index]
    cdef const char* letter
    cdef uint64_t state
    cdef int32_t position, rule
    for rule in range(N_RESPELLINGS):
        if RESPELLINGS[rule].n_dropped >= token.end - token.start:
            continue
        state, letter = empty_hash(), RESPELLINGS[rule].ending
        for position in range(token.start, token.end - RESPELLINGS[rule].n_dropped):
            state = hash_character(state, fold(analysis.doc.character(position)))
        while letter[0]:
            state = hash_character(state, letter[0])
            letter += 1
        if <uint32_t>state == analysis.nodes[index].lemma:
            return &RESPELLINGS[rule]
    return NULL


cdef const Respelling* singular_title(Gazetteer titles, Analysis analysis, TitleKey key, int32_t last) noexcept nogil:
    """The respelling of the last token that completes `key` to a title, if there is one."""
    cdef const Respelling* singular = singular_of(analysis, last)
    if singular == NULL:
        return NULL
    cdef const char* letter = singular.ending
    add_characters(
        &key, characters(analysis), analysis.tokens[last].start, analysis.tokens[last].end - singular.n_dropped
    )
    while letter[0]:
        add_character(&key, letter[0])
        letter += 1
    return singular if flags_of(titles, &key) & IS_TITLE else NULL


cdef inline bint is_plural(Analysis analysis, int32_t index) noexcept nogil:
    cdef const Token* token = &analysis.tokens[index]
    return (token.tag == TAG_NNS or token.tag == TAG_NNPS) and analysis.nodes[index].lemma != <uint32_t>token.norm


cdef inline Match longest_match(Gazetteer titles, Analysis analysis, int32_t start, TitleKey key) noexcept nogil:
    """`key` is that of the first token. The match is empty if no title starts there."""
    cdef Match match = Match(start, start, NULL)
    cdef TitleKey before = empty_key()
    cdef const Respelling* singular
    cdef const Token* following
    cdef int32_t end
    cdef int flags
    for end in range(start + 1, start + 1 + MAX_TITLE_TOKENS):
        flags = flags_of(titles, &key)
        if flags & IS_TITLE:
            match = Match(start, end, NULL)
        elif is_plural(analysis, end - 1):
            singular = singular_title(titles, analysis, before, end - 1)
            if singular != NULL:
                match = Match(start, end, singular)
        following = &analysis.tokens[end]
        if following.sentence != analysis.tokens[start].sentence:
            break
        # Prefixes are stored for whole words only: not for "St." or for the "do" of "don't".
        if key.in_word and not flags & IS_PREFIX:
            if (following.flags & SPACE_BEFORE
                    or not is_word_character(character_at(characters(analysis), following.start))):
                break
        key.after_space |= following.flags & SPACE_BEFORE != 0
        before = key
        add_characters(&key, characters(analysis), following.start, following.end)
    return match


cdef int scan(Gazetteer titles, Analysis analysis, vector[Match]& matches) except -1 nogil:
    cdef TitleKey[BATCH] keys
    cdef int32_t[BATCH] starts
    cdef int32_t number, n_starts, index = 0, matched_to = 0
    cdef Match match
    while index < analysis.n_tokens:
        n_starts = 0
        while n_starts < BATCH and index < analysis.n_tokens:
            starts[n_starts] = index
            n_starts += STARTS_TITLE[analysis.tokens[index].tag]
            index += 1
        for number in range(n_starts):
            keys[number] = empty_key()
            add_characters(
                &keys[number], characters(analysis),
                analysis.tokens[starts[number]].start, analysis.tokens[starts[number]].end
            )
            expect(titles, &keys[number])
        for number in range(n_starts):
            if starts[number] >= matched_to:
                match = longest_match(titles, analysis, starts[number], keys[number])
                matched_to = match.end
                if match.end > match.start:
                    matches.push_back(match)
    return 0


cdef inline bint is_distinctive(Analysis analysis, Match match) noexcept nogil:
    cdef const Token* first = &analysis.tokens[match.start]
    if match.end - match.start > 1:
        return True
    return first.flags & CAPITALISED and (is_proper_noun(first.tag) or not first.flags & SENTENCE_START)


def marked_titles(Analysis analysis not None):
    """For each token, the span of the title that it is marked with, or `(0, 0)`."""
    cdef int32_t index
    return [(analysis.nodes[index].title_start, analysis.nodes[index].title_end) for index in range(analysis.n_tokens)]


@cython.final
cdef class Gazetteer:
    """Reads its table in place. Whatever the slots hold, a search stays inside them and ends."""

    def __cinit__(self, arrays):
        self.table = require(arrays, "slots", np.uint64, (None, BUCKET_SLOTS))
        if not 0 < len(self.table) < 2**32:
            raise damaged(f"the table of titles has {len(self.table)} buckets")
        cdef const uint64_t[:, ::1] slots = self.table
        self.slots, self.n_buckets = &slots[0, 0], slots.shape[0]

    @staticmethod
    def from_arrays(arrays):
        """The gazetteer that a model holds."""
        return Gazetteer(arrays)

    cdef bint holds(self, Doc doc, int32_t start, int32_t end) noexcept nogil:
        """Whether these tokens are a title."""
        cdef TitleKey key = empty_key()
        add_characters(&key, Characters(doc.text_kind, doc.text_data), doc.tokens[start].start, doc.tokens[end - 1].end)
        return flags_of(self, &key) & IS_TITLE

    def contains_many(self, strings):
        """Whether each string is a title, read as a line of a title list is."""
        cdef list queries = strings if type(strings) is list else list(strings)
        cdef Py_ssize_t first = 0, number, size, n_queries = len(queries)
        cdef TitleKey[BATCH] keys
        cdef Characters query
        found = np.empty(n_queries, dtype=np.bool_)
        cdef unsigned char[::1] out = found.view(np.uint8)
        while first < n_queries:
            size = min(<Py_ssize_t>BATCH, n_queries - first)
            for number in range(size):
                string = queries[first + number]
                if not isinstance(string, str):
                    raise InputError(f"Item {first + number} is {type(string).__name__}. Pass only strings.")
                query = characters_of(<str>string)
                keys[number] = empty_key()
                add_characters(&keys[number], query, 0, end_without_qualifier(query, 0, len(<str>string)))
                expect(self, &keys[number])
            for number in range(size):
                out[first + number] = flags_of(self, &keys[number]) & IS_TITLE
            first += size
        return found

    def mark(self, Analysis analysis not None):
        """Mark the tokens of each longest match, from left to right. A token keeps a longer mark that it has."""
        cdef vector[Match] matches
        cdef Match match
        cdef Node* node
        cdef int32_t index
        with nogil:
            scan(self, analysis, matches)
            for match in matches:
                for index in range(match.start, match.end):
                    node = &analysis.nodes[index]
                    if node.title_end - node.title_start < match.end - match.start:
                        node.title_start, node.title_end = match.start, match.end

    def distinctive_titles(self, Analysis analysis not None):
        """The titles behind the matches that have several tokens or a telling capital."""
        cdef vector[Match] matches
        cdef Match match
        with nogil:
            scan(self, analysis, matches)
        titles = []
        for match in matches:
            if is_distinctive(analysis, match):
                title = analysis.doc.text[analysis.tokens[match.start].start:analysis.tokens[match.end - 1].end]
                if match.singular != NULL:
                    title = title[:len(title) - match.singular.n_dropped] + match.singular.ending.decode("ascii")
                titles.append(title)
        return titles
