"""Describes each candidate once, so that comparing two takes a few integer operations."""
cimport cython
from libc.string cimport memset

from .agreement cimport classify
from ..text.analysis cimport NONE
from ..base.doc cimport NO_SPEAKER
from .heads cimport Heads
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..text.lexicon cimport CLASS_ANIMAL, CLASS_PERSON, SPEECH_VERB
from .phrases cimport (
    acronym_of, form_of, phrase_root, read_extent, read_modifiers, read_name, role_of, words_key,
)
from ..base.symbols cimport DEP_CONJ, is_verb
from ..text.words cimport WORD_I, WORD_YOU


cdef enum:
    SPEECH_VERB_REACH = 2  # tokens
    STORY_QUOTATIONS = 20  # a story has this many quotations, which hold one token in STORY_SHARE
    STORY_SHARE = 12


cdef bint near_speech_verb(Analysis text, int32_t token) noexcept nogil:
    cdef int32_t index
    for index in range(token - SPEECH_VERB_REACH, token + SPEECH_VERB_REACH + 1):
        if is_verb(text.tokens[index].tag) and text.nodes[index].lexeme.flags & SPEECH_VERB:
            return True
    return False


cdef bint is_story(Analysis text) noexcept nogil:
    """Where the dialogue is in quotation marks, all the rest has one voice."""
    cdef int32_t n_quoted = 0
    cdef size_t number
    for number in range(text.quotations.size()):
        n_quoted += text.quotations[number].end - text.quotations[number].start
    return text.quotations.size() >= STORY_QUOTATIONS and n_quoted >= text.n_tokens // STORY_SHARE


cdef int32_t speaker_of(Analysis text, const Mention* mention, int32_t narrator) noexcept nogil:
    cdef int32_t reporter, named = text.tokens[mention.root].speaker
    if mention.quotation == NONE:
        return narrator if named == NO_SPEAKER else named
    reporter = text.quotations[mention.quotation].speaker
    if reporter == NONE:
        return NO_SPEAKER
    if text.nodes[reporter].word == WORD_I and (named != NO_SPEAKER or narrator != NO_SPEAKER):
        return narrator if named == NO_SPEAKER else named
    return FIRST_QUOTED_SPEAKER | text.nodes[text.nodes[reporter].name_end - 1].lemma % FIRST_QUOTED_SPEAKER


cdef void describe(Analysis text, const Head* head, int32_t narrator, Mention* mention) noexcept nogil:
    memset(mention, 0, sizeof(Mention))
    mention.head = head[0]
    mention.word = mention.root = phrase_root(text, head.anchor)
    mention.sentence, mention.quotation = text.tokens[head.anchor].sentence, text.nodes[head.anchor].quotation
    mention.form = form_of(text, mention)
    if mention.form < FORM_NAME:
        mention.kind = KIND_PRONOUN
    else:
        mention.kind = KIND_NAME if mention.form == FORM_NAME else KIND_NOMINAL
    # A later conjunct plays the role of the first.
    cdef int32_t top = text.tokens[mention.root].head if text.tokens[mention.root].label == DEP_CONJ else mention.root
    mention.role, mention.governor = role_of(text, top), text.governor(top)
    if head.extent.end:
        mention.start, mention.end = head.extent.start, head.extent.end
    else:
        read_extent(text, mention)
    if mention.kind == KIND_NAME:
        read_name(text, mention)
    if mention.end - mention.start > head.end - head.start:
        read_modifiers(text, mention)
    mention.lexeme, mention.lemma = text.nodes[mention.word].lexeme, text.nodes[mention.word].lemma
    mention.name_key = words_key(text, head.start, head.end)
    mention.core_key = words_key(text, mention.start, head.end)
    mention.extent_key = words_key(text, mention.start, mention.end)
    if mention.form == FORM_COORDINATION:
        mention.lemma = mention.name_key = mention.core_key = words_key(
            text, text.nodes[mention.root].name_start, text.nodes[text.tokens[head.anchor].head].name_end
        )
    mention.acronym = acronym_of(text, mention)
    mention.speaker = speaker_of(text, mention, narrator)
    mention.near_speech_verb = near_speech_verb(text, mention.root)
    mention.previous_same_core = mention.next_same_core = mention.reporter = NONE
    mention.tagged_class = text.nodes[mention.word].name_class
    classify(text, mention)


cdef int share_what_names_say(Mentions found) except -1 nogil:
    """A lone "Okafor" is the person last named in full, such as "Mrs. Okafor" or "Ada Okafor"."""
    cdef LastSeen full_names
    cdef Mention* mention
    cdef int32_t index, full
    reserve(&full_names, 3 * found.count)
    for index in range(found.count):
        mention = &found.mentions[index]
        if mention.kind != KIND_NAME:
            continue
        if mention.name_words.count == 1 and not mention.title:
            full = last_seen(&full_names, mention.lemma)
            if full != NONE and not mention.sure_of_gender:
                mention.noun_class, mention.gender = CLASS_PERSON, found.mentions[full].gender
        elif mention.noun_class == CLASS_PERSON and mention.name_words.count:
            see(&full_names, mention.lemma, index)
            see(&full_names, mention.name_words.lemmas[0], index)
    return 0


cdef int chain_cores(Mentions found) except -1 nogil:
    cdef LastSeen cores
    cdef int32_t index, previous
    reserve(&cores, found.count)
    for index in range(found.count):
        previous = see(&cores, found.mentions[index].core_key, index)
        found.mentions[index].previous_same_core = previous
        if previous != NONE:
            found.mentions[previous].next_same_core = index
    return 0


cdef void find_reporters(Mentions found, const int32_t* owners) noexcept nogil:
    cdef Mention* mention
    cdef int32_t index, subject
    for index in range(found.count):
        mention = &found.mentions[index]
        if mention.form == FORM_I and mention.quotation != NONE:
            subject = found.text.quotations[mention.quotation].speaker
            if subject != NONE and owners[subject] != NONE and can_speak(&found.mentions[owners[subject]]):
                mention.reporter = owners[subject]


cdef inline bint can_speak(const Mention* mention) noexcept nogil:
    if mention.number != NUMBER_SINGULAR:
        return False
    return mention.noun_class in (CLASS_PERSON, CLASS_ANIMAL) or mention.kind == KIND_NAME and not mention.noun_class


cdef inline int share_level(int32_t count, int32_t n_tokens) noexcept nogil:
    """0 below 0.3% of the tokens, 1 below 2%, and otherwise 2."""
    return (count > n_tokens // 333) + (count > n_tokens // 50)


cdef int style_of(Analysis text) noexcept nogil:
    cdef int32_t index, n_first = 0, n_second = 0
    for index in range(text.n_tokens):
        if text.nodes[index].quotation == NONE:
            n_first += text.nodes[index].word == WORD_I
            n_second += text.nodes[index].word == WORD_YOU
    return 3 * share_level(n_first, text.n_tokens) + share_level(n_second, text.n_tokens)


@cython.final
cdef class Mentions:
    def __cinit__(self, Heads heads not None):
        cdef int32_t index, narrator
        self.text = heads.text
        with nogil:
            narrator = <int32_t>NARRATOR if is_story(self.text) else <int32_t>NO_SPEAKER
            heads.put_in_order()
            self.count = heads.heads.size()
            self.mentions.resize(self.count)
            for index in range(self.count):
                describe(self.text, &heads.heads[index], narrator, &self.mentions[index])
            share_what_names_say(self)
            chain_cores(self)
            find_reporters(self, heads.owners.data())
            self.style = style_of(self.text)

    def __len__(self):
        return self.count

    def records(self):
        """A dictionary for each mention, for tests and error analysis."""
        return [
            {
                "head": (mention.head.start, mention.head.end), "anchor": mention.head.anchor,
                "extent": (mention.start, mention.end), "kind": Kind(mention.kind), "form": Form(mention.form),
                "role": Role(mention.role), "number": Number(mention.number), "gender": mention.gender,
                "noun_class": mention.noun_class, "speaker": mention.speaker, "sources": mention.head.sources,
            }
            for mention in self.mentions
        ]
