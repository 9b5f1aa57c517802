"""What a file may hold. The limits lie far above real use, and bound the memory that a bad file can take."""

MAX_RECORD_CHARACTERS = 100_000_000  # also of a plain text, which is one record: some fifty long novels
MAX_RECORD_LINES = 5_000_000  # in the formats that keep a record's lines apart
MAX_JSON_DEPTH = 100

# A stream may be of any length, so decompression is limited by its ratio. Prose expands 3 to 5 times.
MAX_EXPANSION = 500
FREE_EXPANSION_BYTES = 128 * 2**20

KEPT_CHARACTERS = 1000  # of a record that is too long


def too_long() -> str:
    return (
        f"the record is over the limit of {MAX_RECORD_CHARACTERS:,} characters or {MAX_RECORD_LINES:,} "
        "lines; split it into shorter documents"
    )


def too_deep() -> str:
    return f"the record is nested too deeply (the limit is {MAX_JSON_DEPTH} levels); flatten it"


def expands_too_much(packed: int, unpacked: int) -> bool:
    return unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed)


def too_expanded(name: str) -> str:
    return (
        f"{name} expands to over {MAX_EXPANSION} times its size, which is the limit; "
        "if you trust the file, store it without compression"
    )
