# What a result keeps of each mention.
from libc.stdint cimport int32_t


cdef struct Row:
    int32_t cluster
    int32_t start
    int32_t end
    int32_t token_start
    int32_t token_end
    int32_t head_start
    int32_t head_end
    int32_t head_token_start
    int32_t head_token_end
    int32_t sentence
    int32_t kind
    int32_t entity_type
    int32_t antecedent
    int32_t confidence  # of that link, out of CERTAINTY; or NO_CONFIDENCE
    int32_t reason  # reasons.Reason
    int32_t candidate  # its number among the mentions that were scored
    int32_t root  # the token that it hangs from
    int32_t form  # these five are as in candidates.Traits
    int32_t role
    int32_t number
    int32_t gender
    int32_t sure_of_gender
    int32_t opens_commonly  # whether its first word would be in lower case in the middle of a sentence
    int32_t speaker_start  # inside a quotation, the characters that best name its speaker; or else empty
    int32_t speaker_end

# Chances are by the scorer's own links.
cdef struct RowNote:
    int32_t name  # the one that it bears, or NONE
    float share  # of its link to its antecedent
    float mass  # of all its links into its cluster
    float rival  # of its links into the likeliest other cluster
    float to_name  # that its links lead to a name of its cluster,
    float to_noun  # and to any mention of its cluster that is no pronoun
    float head_score  # g


cdef inline const Row* rows_in(bytes content, int32_t n_tokens) except NULL:
    """The bytes of an array of MENTION_DTYPE, which may come from a pickle."""
    cdef const Row* rows = <const Row*><const char*>content
    cdef int32_t number, count = len(content) // sizeof(Row)
    for number in range(count):
        if not (
            0 <= rows[number].token_start < rows[number].token_end <= n_tokens and -1 <= rows[number].antecedent < count
            and 0 <= rows[number].head_token_start < rows[number].head_token_end <= n_tokens
            and 0 <= rows[number].root < n_tokens
        ):
            raise ValueError(f"Mention {number} is out of range.")
    return rows
