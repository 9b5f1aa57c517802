"""Finds the turns of a transcript: a text whose lines keep opening in one shape, around a few names."""

import re
from collections import Counter

from fastcoref._core.base.doc import Doc
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._core.text.signs import WordKind, kinds_of_words, lines_to_try
from fastcoref._reading.openings import Closing, Label, openings

MOST_WORDS = 5  # of a name with no time beside it
LONGEST_MEAN_TURN = 1500  # rarer labels are headings, such as "Note:"
VOICE = "\x1f"  # before a label that markup vouches for; the kernels take it for white space
NO_VOICE = "\x1e"  # where markup says that a turn ends, though no other begins

_VOICED = re.compile(rf"{VOICE}(?P<name>[^\r\n{VOICE}]{{1,200}}?):(?= )")
_OF_SELF = re.compile(r"\b(?:[Ii](?!\.)|[Mm][ey]|[Ww]e|[Oo]ur|MY|WE)\b")
_OF_OTHER = re.compile(r"\b(?:[Yy]our?|YOUR?)\b|\?(?!\w)")
_STOP = re.compile(r"[.!?…](?!\w)")
_QUOTED = re.compile(r"\s{1,80}[\"“‘']")
_WORD = re.compile(r"[^\W\d_]+")
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "la", "van", "von", "and", "of", "the"])
_TAGS = frozenset(["a", "b", "br", "div", "em", "i", "li", "p", "span", "strong", "td", "u"])
# Those who speak, though the dictionary has a thing first.
_VOICES = "question answer spk operator moderator chair system bot ai model support chorus all both me you"
_ROLES = frozenset(["q", "a", "speaker", "unknown", *_VOICES.split()])


def find_labels(text: str, lexicon: Lexicon) -> list[Label]:
    """The labels that open the turns, or none if the text is no transcript."""
    text = text.replace("\xa0", " ")
    if VOICE in text and (voiced := list(map(Label.of, _VOICED.finditer(text)))):
        return voiced
    starts = lines_to_try(text)
    found = [label for label in openings(text, starts) if _looks_like_name(label)] if starts else []
    found = [label for label in found if not _is_speech_tag(text, label)]
    if len(found) < 2:
        return []
    kinds, by_shape = _kinds_of({label.name for label in found}, lexicon), dict[object, list[Label]]()
    for label in found:
        by_shape.setdefault((label.is_timed, label.closing), []).append(label)
    fitting = sorted(
        filter(None, (_speaking(text, labels, kinds) for labels in by_shape.values())),
        key=lambda labels: (labels[0].is_timed and labels[0].closing is not Closing.LINE_END, len(labels)),
    )
    if not fitting:
        return []
    # Some turns may lack the time, or have one.
    chosen, cast = set(fitting[-1]), {label.name for label in fitting[-1]}
    chosen.update(label for labels in fitting if any(own.name in cast for own in labels) for label in labels)
    return [
        label
        for label in found
        if label in chosen or (label.name in cast and (label.is_timed or label.closing is Closing.COLON))
    ]


def _looks_like_name(label: Label) -> bool:
    """Beside a time, anything in brackets or before a colon does: people choose their own names."""
    words, has_colon = label.name.split(), label.closing is Closing.COLON
    if label.is_timed and (has_colon or (label.is_enclosed and label.closing is not Closing.BRACKET)):
        return len(words) <= 2 * MOST_WORDS
    if len(words) > MOST_WORDS + label.is_timed or not _WORD.search(label.name):
        return False
    if label.closing is Closing.ANGLE:
        return label.name not in _TAGS and "=" not in label.name
    if has_colon and len(words) <= 2:
        return True
    if label.closing is Closing.BRACKET and len(label.name) == 1:  # of a list
        return False
    is_numbered = words[0].lower().rstrip("_0123456789") in _ROLES and label.name[-1].isdecimal()
    is_nickname = label.is_timed and len(words) == 1
    return is_numbered or is_nickname or not any(word.islower() and word not in _PARTICLES for word in words)


def _is_speech_tag(text: str, label: Label) -> bool:
    """Such as a story's "Jim says:", before the words in their marks."""
    return not label.is_timed and label.name.split()[-1].islower() and bool(_QUOTED.match(text, label.end))


def _kinds_of(names: set[str], lexicon: Lexicon) -> dict[str, WordKind]:
    """A person has a first name or ends in a word for one. A thing has only everyday words."""
    words = {name: _WORD.findall(name.lower())[-2 * MOST_WORDS :] or ["x"] for name in names}
    known = list({word for own in words.values() for word in own})
    kind_of = dict(zip(known, kinds_of_words(Doc.from_sentences([known]), lexicon), strict=True))
    kinds = {}
    for name, own in words.items():
        each = [kind_of[word] for word in own if word not in _PARTICLES] or [WordKind.UNKNOWN]
        if (
            own[-1] in _ROLES
            or own[0] == "speaker"
            or WordKind.FIRST_NAME in each
            or each[-1] == WordKind.PERSON
        ):
            kinds[name] = WordKind.PERSON
        else:
            is_thing = WordKind.UNKNOWN not in each and len(own[-1]) > 1
            kinds[name] = WordKind.THING if is_thing else WordKind.UNKNOWN
    return kinds


def _turns(text: str, labels: list[Label]) -> list[str]:
    ends = [*(label.start for label in labels[1:]), len(text)]
    return [text[label.end : end] for label, end in zip(labels, ends, strict=True)]


def _speaking(text: str, labels: list[Label], kinds: dict[str, WordKind]) -> list[Label]:
    """Those of one shape that are no headings, menus or fields, if they make a transcript."""
    said: dict[str, list[str]] = {}
    is_alone = labels[0].closing is Closing.LINE_END
    spoken = [own for own in zip(labels, _turns(text, labels), strict=True) if not is_alone or own[1].strip()]
    for label, turn in spoken:
        said.setdefault(label.name, []).append(turn)
    things = {name for name in said if kinds[name] == WordKind.THING}
    has_people = any(kinds[name] == WordKind.PERSON for name in said)
    is_form = 2 * len(things) > len(said) or is_alone
    is_chat = labels[0].is_timed and not is_form and (has_people or 2 * len(things) < len(said))  # or a log
    are_headings = is_alone and not labels[0].is_timed
    mute = {name for name in things if are_headings or not (is_chat or _converses(said[name], is_form))}
    labels = [label for label, _ in spoken if label.name not in mute]
    return labels if len(said) - len(mute) > 1 and _is_transcript(text, labels, kinds) else []


def _converses(turns: list[str], is_among_fields: bool) -> bool:
    """A form has an "I" or a "you" too, but not both under one heading that comes again."""
    if not is_among_fields:
        return any(map(_OF_SELF.search, turns))
    return 2 * sum(bool(_OF_SELF.search(own)) for own in turns) >= len(turns) > 1 and any(
        map(_OF_OTHER.search, turns)
    )


def _is_transcript(text: str, labels: list[Label], kinds: dict[str, WordKind]) -> bool:
    counts, turns, closing = (
        Counter(own.name.casefold() for own in labels),
        _turns(text, labels),
        labels[0].closing,
    )
    n_returns = len(labels) - len(counts)
    n_personal = sum(bool(_OF_SELF.search(turn) or _OF_OTHER.search(turn)) for turn in turns)
    n_named = sum(kinds[label.name] != WordKind.THING and not label.name.islower() for label in labels)
    is_lively = 2 * min(n_returns, n_personal, n_named) >= len(labels) and n_returns >= 2 * len(counts)
    if len(counts) < 2 or (sum(map(len, turns)) > LONGEST_MEAN_TURN * len(labels) and not is_lively):
        return False
    if closing is Closing.ANGLE or (labels[0].is_timed and closing is not Closing.LINE_END):
        return True
    are_people = all(kinds[label.name] == WordKind.PERSON for label in labels)
    are_sentences = 2 * sum(bool(_STOP.search(turn)) for turn in turns) > len(turns)
    if closing is Closing.COLON and are_people and are_sentences and 2 * n_returns >= len(labels):
        return True
    if closing is Closing.COLON and all(label.name.isupper() for label in labels):
        return 2 * n_personal >= len(turns) or (are_sentences and (are_people or n_returns > 0))
    # Lists and glossaries have such labels too, but nobody in them says "I" or comes back to speak.
    is_dense = sum(1 for line in text.splitlines() if line.strip()) <= len(labels) * (
        1 + (closing is Closing.LINE_END)
    )
    if closing is Closing.LINE_END:
        are_marked = all(own.is_enclosed or " -- " in text[own.name_end : own.end] for own in labels)
        recur = n_returns > 0 and (is_dense or 3 * n_returns >= len(labels))
        alternates = labels[0].is_timed or recur or (are_marked and are_people and are_sentences)
    else:
        alternates = is_dense or sum(count > 1 for count in counts.values()) > 1
    return alternates and 4 * n_personal >= len(labels)


def speakers_of(labels: list[Label]) -> list[str]:
    """Each label's speaker, as first spelled. An interview gives a full name once, and then a part of it."""
    spellings: dict[str, str] = {}
    turns = Counter(spellings.setdefault(label.name.casefold(), label.name) for label in labels)
    bearers: dict[str, list[str]] = {}
    for key, name in spellings.items():
        for word in key.split() if " " in key else ():
            bearers.setdefault(word, []).append(name)
        if len(fuller := bearers.get(key, [])) == 1 and turns[fuller[0]] == 1:
            spellings[key] = fuller[0]
    return [spellings[label.name.casefold()] for label in labels]
