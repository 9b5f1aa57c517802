"""The named-entity tagger: the spans of names, and whether each is a person, an organisation or a place."""
cimport cython
from libc.stdint cimport int32_t, uint8_t

from ..base.doc cimport ALL_CAPS, CAPITALISED, NONE, SENTENCE_START, Span, Token
from ..base.symbols cimport (
    DEP_APPOS, DEP_NMOD_POSS, TAG_CC, TAG_FW, TAG_HYPHEN, TAG_JJ, TAG_POS, TAG_PRP, is_noun, is_proper_noun,
)
from ..base.vector cimport vector
from ..linear.features cimport Features, add
from ..text.analysis cimport Analysis, Node
from ..text.lexicon cimport (
    CLASS_ABSTRACT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE, COMMON_WORD, SPEECH_VERB, Lexeme,
)
from ..text.words cimport WORD_HE, WORD_OF, WORD_OPEN, WORD_THE, WORD_THEY
from .chunker cimport Chunk, Chunker

from fastcoref._core.linear.features import ALL_GROUPS


cpdef enum NameType:
    PERSON, ORGANISATION, PLACE, OTHER

cdef enum:
    PRONOUN_REACH = 16  # tokens
    SHARE_STEP = 52  # cuts a share of 255 into five levels
    COARSE_CLUSTER = 0x3F
    FINE_CLUSTER = 0x3FF


cdef inline uint8_t class_of(int32_t name_type) noexcept nogil:
    if name_type == PERSON:
        return CLASS_PERSON
    if name_type == ORGANISATION:
        return CLASS_ORGANISATION
    return CLASS_PLACE if name_type == PLACE else CLASS_ABSTRACT


cdef inline bint looks_like_name(Analysis analysis, int32_t index) noexcept nogil:
    cdef const Token* token = &analysis.tokens[index]
    if is_proper_noun(token.tag):
        return True
    if not token.flags & CAPITALISED or token.tag == TAG_PRP:
        return False
    if not token.flags & SENTENCE_START:
        return True
    # Every sentence begins with a capital, so its first word needs another sign.
    if not (is_noun(token.tag) or token.tag == TAG_JJ):
        return False
    return token[1].flags & CAPITALISED or not analysis.nodes[index].lexeme.flags & COMMON_WORD


cdef inline bint connects_name(Analysis analysis, int32_t index) noexcept nogil:
    """Whether the token is an "of", "of the", "and", "'s", "de" or hyphen between two words of a name."""
    cdef int32_t before = index - 1, after = index + 1
    cdef int word = analysis.nodes[index].word
    if word == WORD_OF:
        after += analysis.nodes[after].word == WORD_THE
    elif word == WORD_THE and analysis.nodes[before].word == WORD_OF:
        before -= 1
    elif analysis.tokens[index].tag not in (TAG_CC, TAG_FW, TAG_HYPHEN, TAG_POS):
        return False
    return looks_like_name(analysis, before) and looks_like_name(analysis, after)


cdef inline int pronoun_profile(const Lexeme* lexeme) noexcept nogil:
    """How often the word is a "he" or "she", and how often an "it", in one small number."""
    cdef int personal = (lexeme.male_share + lexeme.female_share) // SHARE_STEP
    return 8 * personal + lexeme.neuter_share // SHARE_STEP


cdef inline int next_pronoun(Analysis analysis, int32_t index) noexcept nogil:
    cdef int32_t other
    for other in range(index, min(index + PRONOUN_REACH, analysis.n_tokens)):
        if WORD_HE <= analysis.nodes[other].word <= WORD_THEY:
            return analysis.nodes[other].word
    return WORD_OPEN


cdef inline int32_t apposition_of(Analysis analysis, int32_t root) noexcept nogil:
    """The noun that describes a name, on either side: "the poet, Byron" or "Byron, a poet"."""
    cdef int32_t child = analysis.nodes[root].first_child
    if analysis.tokens[root].label == DEP_APPOS:
        return analysis.governor(root)
    while child != NONE and analysis.tokens[child].label != DEP_APPOS:
        child = analysis.nodes[child].next_sibling
    return child


cdef void word_features(Analysis analysis, int32_t index, Features* features) noexcept nogil:
    cdef const Token* token = &analysis.tokens[index]
    cdef const Node* node = &analysis.nodes[index]
    cdef const Lexeme* lexeme = node.lexeme
    cdef int place = (node.name_start == index) + 2 * (node.name_end == index + 1)
    add(features, "word", token.norm)
    add(features, "shape, place in name", token.shape, place)
    add(features, "tag, place in name, capitals", token.tag, place, token.flags & (SENTENCE_START | ALL_CAPS))
    add(features, "prefix", token.prefix)
    add(features, "suffix", token.suffix)
    add(features, "cluster", lexeme.capitalised_cluster)
    add(features, "cluster's top", lexeme.capitalised_cluster & FINE_CLUSTER)
    add(features, "WordNet classes", lexeme.name_class, lexeme.noun_class, lexeme.flags & COMMON_WORD)
    add(features, "previous word", analysis.tokens[index - 1].norm)
    add(features, "next word", token[1].norm)
    add(features, "next tag, place in name", token[1].tag, place)


cdef void phrase_features(Analysis analysis, int32_t index, Features* features) noexcept nogil:
    """Of the whole run of proper nouns, because its first token already decides the type."""
    cdef const Node* node = &analysis.nodes[index]
    cdef int32_t root = node.name_root, start = node.name_start, last = node.name_end - 1
    cdef int32_t governor = analysis.governor(root), apposition = apposition_of(analysis, root)
    cdef const Node* phrase = &analysis.nodes[root]
    cdef const Lexeme* first_word = analysis.nodes[start].lexeme
    cdef const Lexeme* last_word = analysis.nodes[last].lexeme
    cdef const Lexeme* governing = analysis.nodes[governor].lexeme
    cdef int label = analysis.tokens[root].label
    cdef int determiner = 0 if phrase.determiner == NONE else 1 + analysis.nodes[phrase.determiner].word
    cdef bint alone = start == last
    add(features, "last word", analysis.tokens[last].norm)
    add(features, "last word's cluster", last_word.capitalised_cluster & FINE_CLUSTER)
    add(features, "last word's coarse cluster", last_word.capitalised_cluster & COARSE_CLUSTER, alone)
    add(features, "last word's senses", last_word.noun_supersense, last_word.name_class, alone)
    add(features, "last word's pronouns", pronoun_profile(last_word), alone)
    add(features, "last word's shape, ending", analysis.tokens[last].shape, analysis.tokens[last].ending)
    add(features, "first name", first_word.name_frequency // 3, alone, last_word.flags & COMMON_WORD)
    add(features, "first word's pronouns", pronoun_profile(first_word), alone)
    add(features, "title, suffix", analysis.nodes[start].word, first_word.noun_gender, analysis.nodes[last].word)
    add(features, "determiner, tag", determiner, analysis.tokens[root].tag, alone)
    add(features, "preposition, determiner", analysis.tokens[phrase.marker].norm, determiner)
    add(features, "label, governor", label, analysis.nodes[governor].lemma)
    if label == DEP_NMOD_POSS or is_noun(analysis.tokens[governor].tag):
        add(features, "label, governing noun", label, governing.noun_supersense)
    else:
        add(features, "label, governing verb", label, governing.verb_supersense, governing.flags & SPEECH_VERB)
    add(features, "next pronoun, label", next_pronoun(analysis, last + 1), label)
    if apposition != NONE:
        add(features, "apposition", analysis.nodes[apposition].lexeme.noun_class, label == DEP_APPOS)


@cython.final
cdef class NameTagger(Chunker):
    """A chunker whose types are the `NameType`s."""

    def __init__(self, arrays):
        super().__init__(arrays, "weights", len(NameType), ALL_GROUPS)

    cdef bint considers(self, Analysis analysis, int32_t index) noexcept nogil:
        return looks_like_name(analysis, index) or connects_name(analysis, index)

    cdef void token_features(self, Analysis analysis, int32_t index, Features* features) noexcept nogil:
        word_features(analysis, index, features)
        phrase_features(analysis, index, features)

    def mark(self, Analysis analysis not None):
        """List the named entities, and give each of their tokens its class."""
        cdef vector[Chunk] names
        cdef Chunk name
        cdef int32_t index
        with nogil:
            self.find(analysis, names)
            for index in range(analysis.n_tokens):
                analysis.nodes[index].name_class = 0
            analysis.named_entities.clear()
            for name in names:
                analysis.named_entities.push_back(Span(name.start, name.end))
                for index in range(name.start, name.end):
                    analysis.nodes[index].name_class = class_of(name.type)


def marked_classes(Analysis analysis not None):
    """The `NounClass` with which each token is marked."""
    return [analysis.nodes[index].name_class for index in range(analysis.n_tokens)]
