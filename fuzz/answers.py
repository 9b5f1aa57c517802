"""`rewrite`, `passages`, `rename` and `entities` on repeats of awkward pieces, within a time limit."""

import random
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from fastcoref import InputError, Resolution, entities
from fuzz._common import Choices, loaded

LANGUAGES = (None, "markdown", "html", "subtitles")
OPENINGS = (
    "",
    "Anna Berg wrote x<y. She left.\n",
    "---\na: ",
    "00:01.000 --> 00:02.000\n",
    "Ann: I am.\nBo: ",
)
PIECES = [
    *"\"'“”‘’()[]{}<>`~*_-=:;,.!?&%#@/\\|$ \t\n\r\f\x1b\x1f\xad\u0301éA1a",
    *(
        "Anna ",
        "Berg ",
        "Anna Berg",
        "Mr. ",
        "she ",
        "her ",
        "I ",
        "said ",
        "and ",
        "of ",
        "NHS ",
        "A: ",
        "Q. ",
    ),
    *(
        "<a ",
        "<b>",
        "</b>",
        "<v ",
        "<!--",
        '="',
        "&amp;",
        "%C3",
        "```",
        "](",
        "www.",
        "a.org/",
        "0:01 ",
        "\n\n",
    ),
]
MOST_CHARACTERS = 6000
SECONDS_PER_CHARACTER, LEAST_SECONDS = 0.001, 5  # of CPU time: enough for a build with sanitizers


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Python's expressions heed signals, so this also ends one that backtracks."""

    def stop(*_: object) -> None:
        raise TimeoutError(f"It took over {seconds:.1f} s of CPU time.")

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def check_answers(result: Resolution) -> None:
    rewritten = result.rewrite(min_confidence=0, nominals=True, persons=True)
    made = result.replacements(min_confidence=0, nominals=True, persons=True)
    assert all(rewritten[own.new_start : own.new_end] == own.text for own in made)
    assert all(own.text == result.text[own.start : own.end] for own in result.passages(40, 5))
    assert all(own.text == result.text[own.start : own.end] for own in result.quotations)
    text, leftovers = result.rename({"Anna Berg": "P1"})
    for start, end in reversed(leftovers):
        text = f"{text[:start]}?{text[end:]}"
    assert "Anna" not in text and "Berg" not in text
    assert all(own["name"] for own in entities([result]))
    result.to_dict(details=True)


def check_text(text: str, language: str | None) -> None:
    try:
        result = loaded().resolve(text, markup=language)
    except InputError as error:
        assert "nest" in str(error)
        return
    check_answers(result)


def check(data: bytes) -> None:
    choices = Choices(data)
    language, text = choices.pick(LANGUAGES), choices.pick(OPENINGS)
    while choices.rest and len(text) < MOST_CHARACTERS:
        unit = "".join(choices.pick(PIECES) for _ in range(1 + choices.below(4)))
        text += unit * choices.pick((1, 1, 1, 1, 1, 2, 30, 1000))
    loaded()
    with time_limit(LEAST_SECONDS + SECONDS_PER_CHARACTER * len(text := text[:MOST_CHARACTERS])):
        check_text(text, language)


def seeds() -> list[bytes]:
    chance = random.Random(0)
    return [chance.randbytes(chance.randrange(6, 24)) for _ in range(12)]
