# What parts a run from the one before. Of several, the greatest counts.
cpdef enum Gap:
    NONE, SPACE, LINE, BLOCK_IN_CELL, CELL, ROW, PARAGRAPH, FURNITURE

# Only the first is resolved. Within an element of one kind, another counts if it is greater.
cpdef enum Kind:
    PROSE
    ASIDE  # such as a formula, or the "[3]" of a footnote
    BARE_NOTE_MARK  # such as "3"
    CODE
    PREFORMATTED
