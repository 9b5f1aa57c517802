"""Writes the clusters as one array of rows, in which no span is repeated and no two spans cross."""
cimport cython
from libcpp.algorithm cimport sort, stable_sort

from ..base.doc cimport NONE, Span, Token, without_ornaments
from ..base.ordered cimport count_below
from ..mentions.candidates cimport CERTAINTY, KIND_NAME, KIND_PRONOUN, Appearance, Candidates, Traits, checked
from ..text.lexicon cimport CLASS_ABSTRACT, CLASS_UNKNOWN
from .reasons cimport BY_SCORE, NO_CONFIDENCE

import numpy as np

KINDS = ("name", "nominal", "pronoun")
REASONS = ("score", "same name", "same speaker", "quotation", "hint")  # by reasons.Reason
FULL_CONFIDENCE = CERTAINTY
ENTITY_TYPES = (  # by lexicon.NounClass
    None, "person", "organization", "group", "place", "time", "animal", "object", "event", "quantity", "abstract",
)

MENTION_DTYPE = np.dtype([(name, np.int32) for name in (
    "cluster start end token_start token_end head_start head_end head_token_start head_token_end sentence kind "
    "entity_type antecedent confidence reason candidate root form role number gender sure_of_gender opens_commonly "
    "speaker_start speaker_end"
).split()])
assert MENTION_DTYPE.itemsize == sizeof(Row)

cdef enum:
    N_CLASSES = <int>CLASS_ABSTRACT + 1
    NAME_VOTES = 2
    LONGEST_DETOUR = 64  # dropped mentions in a row
    LONGEST_MENTION = 2000  # characters. A record repeats its main mention and speaker for every other mention.


cdef inline bint is_sensible(const Token* tokens, Span span) noexcept nogil:
    return span.start < span.end and tokens[span.end - 1].end - tokens[span.start].start <= LONGEST_MENTION


cdef bint outer_first(const Row& one, const Row& other) noexcept nogil:
    if one.token_start != other.token_start:
        return one.token_start < other.token_start
    if one.token_end != other.token_end:
        return one.token_end > other.token_end
    return one.candidate < other.candidate


cdef bint by_cluster(const Row& one, const Row& other) noexcept nogil:
    return one.cluster < other.cluster


cdef bint in_text_order(const Row& one, const Row& other) noexcept nogil:
    if one.token_start != other.token_start:
        return one.token_start < other.token_start
    return one.token_end < other.token_end


cdef int drop_conflicts(Candidates found, vector[Row]& rows) except -1 nogil:
    """Of two rows that are equal or cross, keep the first, unless the caller gave the second."""
    cdef vector[Row] around
    cdef Row row
    cdef size_t n_kept = 0
    cdef bint conflicts
    sort(rows.begin(), rows.end(), outer_first)
    for row in rows:
        while not around.empty() and around.back().token_end <= row.token_start:
            around.pop_back()
        if not around.empty():
            conflicts = around.back().token_start == row.token_start and around.back().token_end == row.token_end
            if not found.traits[row.candidate].head.extent.end:
                conflicts |= around.back().token_end < row.token_end
            elif conflicts and not found.traits[around.back().candidate].head.extent.end:
                rows[n_kept - 1] = row
            if conflicts:
                continue
        around.push_back(row)
        rows[n_kept] = row
        n_kept += 1
    rows.resize(n_kept)
    return 0


cdef int number_clusters(Candidates found, vector[Row]& rows, bint singletons) except -1 nogil:
    """Number by first mention, and drop what has become a singleton."""
    cdef vector[int32_t] sizes = vector[int32_t](found.count, 0), numbers = vector[int32_t](found.count, NONE)
    cdef Row row
    cdef int32_t n_clusters = 0
    cdef size_t n_kept = 0
    for row in rows:
        sizes[row.cluster] += 1
    sort(rows.begin(), rows.end(), in_text_order)
    for row in rows:
        if singletons or sizes[row.cluster] > 1 or found.traits[row.candidate].stands_alone:
            if numbers[row.cluster] == NONE:
                numbers[row.cluster] = n_clusters
                n_clusters += 1
            row.cluster = numbers[row.cluster]
            rows[n_kept] = row
            n_kept += 1
    rows.resize(n_kept)
    stable_sort(rows.begin(), rows.end(), by_cluster)
    return 0


cdef void vote_on_types(Candidates found, vector[Row]& rows) noexcept nogil:
    cdef int32_t votes[N_CLASSES]
    cdef size_t first = 0, end, index
    cdef int noun_class, best
    cdef const Traits* mention
    while first < rows.size():
        for noun_class in range(N_CLASSES):
            votes[noun_class] = 0
        end = first
        while end < rows.size() and rows[end].cluster == rows[first].cluster:
            mention = &found.traits[rows[end].candidate]
            if mention.noun_class != CLASS_UNKNOWN:
                votes[mention.noun_class] += NAME_VOTES if mention.kind == KIND_NAME else 1
            end += 1
        best = CLASS_UNKNOWN
        for noun_class in range(N_CLASSES):
            if votes[noun_class] > votes[best]:
                best = noun_class
        for index in range(first, end):
            rows[index].entity_type = best
        first = end


cdef int point_at_rows(Candidates found, vector[Row]& rows, const int32_t* antecedents) except -1 nogil:
    """A link to a dropped mention passes on to its antecedent. If it has none, its first heir takes its place."""
    cdef vector[int32_t] row_of = vector[int32_t](found.count, NONE)
    cdef vector[int32_t] heirs = vector[int32_t](rows.size(), NONE)  # by cluster
    cdef int32_t index, target, steps
    cdef Row* row
    for index in range(<int32_t>rows.size()):
        row_of[rows[index].candidate] = index
    for index in range(<int32_t>rows.size()):
        row, target, steps = &rows[index], antecedents[rows[index].candidate], 0
        while target != NONE and row_of[target] == NONE and steps < LONGEST_DETOUR:
            target, steps = antecedents[target], steps + 1
        if target != NONE and row_of[target] != NONE:
            row.antecedent = row_of[target]
        elif steps and heirs[row.cluster] != NONE:
            row.antecedent = heirs[row.cluster]
        else:
            row.confidence = NO_CONFIDENCE
            if steps:
                heirs[row.cluster] = index
    return 0


cdef int name_speakers(Described described, vector[Row]& rows) except -1 nogil:
    """A quotation's speaker is the subject that reports it, or for a pronoun the first name in its cluster."""
    cdef const Token* tokens = described.candidates.doc.tokens
    cdef vector[int32_t] row_at = vector[int32_t](described.candidates.doc.n_tokens, NONE)
    cdef vector[int32_t] first_names = vector[int32_t](rows.size(), NONE)
    cdef int32_t index, subject, name
    cdef Span speaker
    for index in range(<int32_t>rows.size() - 1, -1, -1):
        row_at[rows[index].root] = index
        if rows[index].kind == KIND_NAME:
            first_names[rows[index].cluster] = index
    for index in range(<int32_t>rows.size()):
        subject = described.appearances[rows[index].candidate].quoted_by
        if subject == NONE:
            continue
        speaker = described.appearances[rows[index].candidate].speaker
        if row_at[subject] != NONE and rows[row_at[subject]].kind == KIND_PRONOUN:
            name = first_names[rows[row_at[subject]].cluster]
            if name != NONE:
                speaker = Span(rows[name].head_token_start, rows[name].head_token_end)
        speaker = without_ornaments(tokens, speaker)
        if is_sensible(tokens, speaker):
            rows[index].speaker_start = tokens[speaker.start].start
            rows[index].speaker_end = tokens[speaker.end - 1].end
    return 0


cdef int add_row(Described described, int32_t index, int32_t cluster, vector[Row]& rows) except -1 nogil:
    """Return whether there is one. Only the caller can make a mention of an ornament, or of a huge word."""
    cdef const Traits* mention = &described.candidates.traits[index]
    cdef const Token* tokens = described.candidates.doc.tokens
    cdef Span extent = described.appearances[index].extent, head = described.appearances[index].head
    if not mention.head.extent.end:
        extent, head = without_ornaments(tokens, extent), without_ornaments(tokens, head)
        if not is_sensible(tokens, head):
            return False
        if not is_sensible(tokens, extent):
            extent = head
    rows.push_back(Row(
        cluster=cluster, start=tokens[extent.start].start, end=tokens[extent.end - 1].end, token_start=extent.start,
        token_end=extent.end, head_start=tokens[head.start].start, head_end=tokens[head.end - 1].end,
        head_token_start=head.start, head_token_end=head.end, sentence=mention.sentence, kind=mention.kind,
        entity_type=CLASS_UNKNOWN, antecedent=NONE, confidence=NO_CONFIDENCE, reason=BY_SCORE, candidate=index,
        root=mention.root, form=mention.form, role=mention.role, number=mention.number, gender=mention.gender,
        sure_of_gender=mention.sure_of_gender, opens_commonly=described.appearances[index].opens_commonly,
        speaker_start=0, speaker_end=0,
    ))
    return True


cdef int list_rows(
    Described described, const int32_t* clusters, const int32_t* antecedents, const int32_t* reasons,
    const int32_t* confidences, bint singletons, vector[Row]& rows,
) except -1 nogil:
    """`confidences` may be NULL."""
    cdef int32_t index
    cdef bint any_quoted = False
    rows.clear()
    for index in range(described.candidates.count):
        if clusters[index] != NONE and add_row(described, index, clusters[index], rows):
            any_quoted |= described.appearances[index].quoted_by != NONE
            if confidences != NULL:
                rows.back().confidence, rows.back().reason = confidences[index], reasons[index]
    if rows.empty():
        return 0
    drop_conflicts(described.candidates, rows)
    number_clusters(described.candidates, rows, singletons)
    vote_on_types(described.candidates, rows)
    point_at_rows(described.candidates, rows, antecedents)
    return name_speakers(described, rows) if any_quoted else 0


cdef object row_array(const vector[Row]& rows):
    return np.frombuffer((<char*>rows.data())[:rows.size() * sizeof(Row)], MENTION_DTYPE)


cdef inline bint lies_within(Span span, int32_t n_tokens) noexcept nogil:
    return 0 <= span.start < span.end <= n_tokens


cdef bint is_in_range(const Appearance* appearance, int32_t n_tokens) noexcept nogil:
    if appearance.quoted_by != NONE:
        if not (0 <= appearance.quoted_by < n_tokens and lies_within(appearance.speaker, n_tokens)):
            return False
    return lies_within(appearance.extent, n_tokens) and lies_within(appearance.head, n_tokens)


def span_lists(rows, bint in_tokens):
    """Each cluster's spans, from rows that are in the order of their clusters."""
    cdef bytes content = rows.tobytes()
    cdef const Row* row = <const Row*><const char*>content
    cdef list clusters = [], spans = None
    cdef size_t number
    for number in range(len(content) // sizeof(Row)):
        if number == 0 or row[number].cluster != row[number - 1].cluster:
            spans = []
            clusters.append(spans)
        if in_tokens:
            spans.append((row[number].token_start, row[number].token_end))
        else:
            spans.append((row[number].start, row[number].end))
    return clusters


@cython.boundscheck(True)
def placed_rows(rows, const int32_t[:] read_starts, const int32_t[:] read_ends, const int32_t[:] starts,
                const int32_t[:] ends):
    """A copy, with the tokens' characters in the caller's text for those in the text that was read."""
    cdef bytearray content = bytearray(rows.tobytes())
    cdef Row* row = <Row*><char*>content
    for _ in range(len(content) // sizeof(Row)):
        row.start, row.head_start = starts[row.token_start], starts[row.head_token_start]
        row.end, row.head_end = ends[row.token_end - 1], ends[row.head_token_end - 1]
        if row.speaker_end:
            row.speaker_start = starts[count_below(read_starts, row.speaker_start)]
            row.speaker_end = ends[count_below(read_ends, row.speaker_end)]
        row += 1
    return np.frombuffer(content, MENTION_DTYPE)


def mention_rows(Described described not None, linked, confidences=None):
    """A MENTION_DTYPE row for each mention that a `Linked` has in a cluster, by cluster and then in text order."""
    cdef Candidates found = described.candidates
    cdef const int32_t* clusters = checked(linked.clusters, found.count)
    cdef const int32_t* antecedents = checked(linked.antecedents, found.count)
    cdef const int32_t* reasons = checked(linked.reasons, found.count)
    cdef const int32_t* chances = NULL
    cdef bint singletons = linked.singletons
    cdef vector[Row] rows
    cdef int32_t index
    if confidences is not None:
        chances = checked(confidences, found.count)
    for index in range(found.count):
        if not (NONE <= clusters[index] < found.count and NONE <= antecedents[index] < found.count
                and is_in_range(&described.appearances[index], found.doc.n_tokens)):
            raise ValueError(f"Mention {index} has a cluster, antecedent or extent that is out of range.")
    with nogil:
        list_rows(described, clusters, antecedents, reasons, chances, singletons, rows)
    return row_array(rows)
