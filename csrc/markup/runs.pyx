"""What a reader sees of a document, as runs of text. Both the prose and the passages are made of them.

A run is a start and an end in the caller's text, the string that they are read as, a Gap and a Kind.
"""

cdef tuple IN_PROSE = ("", " ", "\n", *["\n\n"] * 5)  # for each Gap


def prose_pieces(list runs not None):
    """And where inline code was left out."""
    cdef list pieces = [], code = []
    cdef int gap, kind, pending = NONE
    previous_end = None
    for start, end, string, gap, kind in runs:
        pending = max(pending, gap)
        if kind != PROSE:
            pending = max(pending, <int>SPACE)
            if kind == CODE:
                code.append(start)
            continue
        if pending and pieces:
            pieces.append((previous_end, previous_end, IN_PROSE[pending]))
        pieces.append((start, end, string))
        pending, previous_end = NONE, end
    return pieces, tuple(code)
