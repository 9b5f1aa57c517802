"""Leaves in a result all that its answers need: tags, speeches, names, and how sure each link is of its rivals."""
cimport cython
from libc.math cimport exp, lround

from ..base.doc cimport CAPITALISED, NONE, Doc
from ..base.log_odds cimport ONE
from ..marks.gazetteer cimport Gazetteer
from ..marks.names cimport NAMES_A_BODY, Name
from ..mentions.agreement cimport COMMON_FIRST_NAME
from ..mentions.candidates cimport CERTAINTY, KIND_PRONOUN, Candidates, Speech, checked, checked_links
from ..text.lexicon cimport CLASS_PERSON, CLASS_PLACE, COMMON_WORD, Lexeme
from ..text.tagged cimport Tagged, sex_of_name
from .bearers cimport borne_name
from .rows cimport rows_in


cdef enum:
    LARGEST_SCORE = 30 * ONE
    FULL_PULL = 255


cdef int note_tokens(Tagged text, vector[TokenNote]& notes) except -1 nogil:
    cdef const Lexeme* lexeme
    cdef int32_t index
    notes.resize(text.doc.n_tokens)
    for index in range(text.doc.n_tokens):
        notes[index] = TokenNote(text.tags[index], text.classes[index], text.quotations[index] != 0, 0, 0)
        if text.doc.tokens[index].flags & CAPITALISED:
            lexeme = text.lexeme(index)
            notes[index].sex = sex_of_name(lexeme) if lexeme.name_frequency >= COMMON_FIRST_NAME else 0
            if lexeme.flags & COMMON_WORD:
                notes[index].is_common = NAMES_A_BODY if CLASS_PERSON <= lexeme.noun_class <= CLASS_PLACE else 1
    return 0


cdef int note_speeches(Described described, vector[SpeechNote]& notes) except -1 nogil:
    cdef Speech speech
    for speech in described.candidates.speeches:
        notes.push_back(SpeechNote(speech.tokens, Span(0, 0), Span(0, 0), 0, speech.confidence))
        if speech.speaker != NONE:
            notes.back().speaker = described.appearances[speech.speaker].extent
            notes.back().head = described.appearances[speech.speaker].head
            notes.back().kind = described.candidates.traits[speech.speaker].kind
    return 0


cdef int note_names(Taking* taking, NameFinder finder) except -1 nogil:
    cdef vector[int32_t] name_at = vector[int32_t](finder.doc.n_tokens, NONE)
    cdef int32_t number, token
    finder.find()
    taking.n_found = finder.names.size()
    for number in range(taking.n_found):
        for token in range(finder.names[number].start, finder.names[number].end):
            name_at[token] = number
    taking.notes.assign(taking.n_rows, RowNote(NONE, 0, 0, 0, 0, 0, 0))
    for number in range(taking.n_rows):
        taking.notes[number].name = borne_name(finder, &taking.rows[number], name_at.data())
    return 0


cdef void weigh_links(Taking* taking, int32_t number) noexcept nogil:
    """The earlier rows of its cluster are done."""
    cdef const Row* row = &taking.rows[number]
    cdef RowNote* note = &taking.notes[number]
    cdef Chance chance, other
    cdef float together
    for chance in taking.chances:
        if taking.rows[chance.row].cluster == row.cluster:
            note.mass += chance.value
            note.to_name += chance.value * (
                1 if taking.notes[chance.row].name != NONE else taking.notes[chance.row].to_name
            )
            note.to_noun += chance.value * (
                1 if taking.rows[chance.row].kind != KIND_PRONOUN else taking.notes[chance.row].to_noun
            )
            note.share += chance.value * (chance.row == row.antecedent)
            continue
        together = 0
        for other in taking.chances:
            together += other.value * (taking.rows[other.row].cluster == taking.rows[chance.row].cluster)
        note.rival = max(note.rival, together)


cdef inline double odds_of(int32_t score) noexcept nogil:
    return exp(min(score, <int32_t>LARGEST_SCORE) / <double>ONE)


cdef int note_links(
    Taking* taking, Candidates found, Links links, const int32_t* head_scores, vector[uint8_t]& pulls
) except -1 nogil:
    """`pulls` gets the chance that the candidate which each token heads has any antecedent."""
    cdef vector[int32_t] row_of = vector[int32_t](found.count, NONE)
    cdef vector[double] totals = vector[double](found.count, 1)
    cdef int32_t number, candidate, link
    cdef double chance
    pulls.resize(found.doc.n_tokens)
    for candidate in range(found.count):
        for link in range(links.bounds[candidate], links.bounds[candidate + 1]):
            totals[candidate] += odds_of(links.scores[link])
        pulls[found.traits[candidate].head.end - 1] = lround(FULL_PULL * (1 - 1 / totals[candidate]))
    for number in range(taking.n_rows):
        row_of[taking.rows[number].candidate] = number
    for number in range(taking.n_rows):
        candidate = taking.rows[number].candidate
        taking.chances.clear()
        for link in range(links.bounds[candidate], links.bounds[candidate + 1]):
            chance = odds_of(links.scores[link]) / totals[candidate]
            if row_of[links.antecedents[link]] == NONE:
                taking.notes[number].rival = max(taking.notes[number].rival, <float>chance)
            else:
                taking.chances.push_back(Chance(row_of[links.antecedents[link]], chance))
        taking.notes[number].head_score = head_scores[candidate] / <float>ONE
        weigh_links(taking, number)
    return 0


cdef tuple name_fields(Taking* taking, NameFinder finder):
    return (
        (<char*>finder.names.data())[:finder.names.size() * sizeof(Name)], taking.n_found,
        (<char*>taking.notes.data())[:taking.notes.size() * sizeof(RowNote)],
    )


@cython.final
cdef class Notebook:
    """Of one document."""

    def __cinit__(self, Doc doc not None, Gazetteer titles):
        self.finder = NameFinder(doc, titles)

    cdef int take(
        self, Described described, Links links, const int32_t* head_scores, const Row* rows, int32_t n_rows
    ) except -1 nogil:
        note_tokens(described.candidates.text, self.tokens)
        note_speeches(described, self.speeches)
        self.taking.rows, self.taking.n_rows, self.finder.notes = rows, n_rows, self.tokens.data()
        note_names(&self.taking, self.finder)
        return note_links(&self.taking, described.candidates, links, head_scores, self.pulls)

    cdef tuple fields(self):
        """Those of fastcoref._layout.Notes."""
        return (
            (<char*>self.tokens.data())[:self.tokens.size() * sizeof(TokenNote)],
            (<char*>self.speeches.data())[:self.speeches.size() * sizeof(SpeechNote)],
            (<char*>self.pulls.data())[:self.pulls.size()], *name_fields(&self.taking, self.finder),
        )


def take_notes(scored, Described described not None, rows, Gazetteer titles):
    """The fields of fastcoref._layout.Notes."""
    cdef Candidates found = described.candidates
    cdef Links links = checked_links(scored)
    cdef const int32_t* head_scores = checked(scored.head_scores, found.count)
    cdef Notebook notebook = Notebook(found.doc, titles)
    cdef bytes content = rows.tobytes()
    cdef const Row* given = rows_in(content, found.doc.n_tokens)
    cdef int32_t number, n_rows = len(content) // sizeof(Row)
    if found is not scored.candidates or found.text is None:
        raise ValueError("The scores and the appearances must be those of a scorer's own candidates.")
    for number in range(n_rows):
        if not 0 <= given[number].candidate < found.count:
            raise ValueError(f"Mention {number} is none of the candidates.")
    with nogil:
        notebook.take(described, links, head_scores, given, n_rows)
    return notebook.fields()


def notes_from_rows(Doc doc not None, bytes token_bytes not None, rows, Gazetteer titles=None):
    """The last three of those fields, for a stored result that lacks them. A link's chance is its confidence."""
    cdef NameFinder finder = NameFinder(doc, titles)
    cdef Taking taking
    cdef bytes content = rows.tobytes()
    cdef int32_t number
    taking.rows, taking.n_rows = rows_in(content, doc.n_tokens), len(content) // sizeof(Row)
    if <size_t>len(token_bytes) != doc.n_tokens * sizeof(TokenNote):
        raise ValueError("There must be one note for each token.")
    finder.notes = <const TokenNote*><const char*>token_bytes
    note_names(&taking, finder)
    for number in range(taking.n_rows):
        taking.chances.clear()
        if taking.rows[number].antecedent != NONE:
            taking.chances.push_back(
                Chance(taking.rows[number].antecedent, max(taking.rows[number].confidence, 0) / <float>CERTAINTY)
            )
        weigh_links(&taking, number)
    return name_fields(&taking, finder)
