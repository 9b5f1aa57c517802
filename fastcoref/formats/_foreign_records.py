"""The records of PreCo and of other resolvers, restated with our own "sentences" and "clusters"."""

import re
from itertools import accumulate, chain, groupby
from typing import Any

from fastcoref._document import Source
from fastcoref.formats._base import fault

Record = dict[str, Any]

_STOPS = frozenset([".", "!", "?", "/.", "/?"])
_CLOSERS = frozenset(["''", "”", "’", ")", "]", "-RRB-"])
_SPECIAL_PIECES = frozenset(["[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"])
_NO_WORD = re.compile(r"\w[./_][^\W\d]\w|[^\W\d][-_]?\d|\w \w")  # a file's name, an id or a phrase
_PIECE_MARK = re.compile(r"\A(?:##(?=.)|[▁Ġ])")


def restated(record: Record, source: Source) -> Record:
    """The record itself if it has our form already. Otherwise our keys replace the other tool's."""
    sentences = record.get("sentences")
    if sentences is None:
        if is_nested(record.get("cased_words"), str, 1):
            return _from_word_level(record, source)
        key = next((key for key in ("tokens", "document") if _holds_the_text(record, key)), None)
        return record if key is None else _from_tokens(record, key)
    if record.get("subtoken_map") is not None or _is_wrapped(sentences):
        return _from_pieces(record, source)
    if record.get("clusters") is None and is_nested(record.get("mention_clusters"), list, 2):
        return _from_preco(record, source) if is_nested(sentences, str, 2) else record
    return record


def is_nested(value: Any, kind: type, depth: int) -> bool:
    if not depth:
        return type(value) is kind
    return isinstance(value, list | tuple) and all(is_nested(item, kind, depth - 1) for item in value)


def _replacing(record: Record, old: tuple[str, ...], new: Record) -> Record:
    return {key: value for key, value in record.items() if key not in old} | new


def _grouped(values: list[Any], numbers: list[Any]) -> list[list[Any]]:
    return [
        [value for _, value in run] for _, run in groupby(zip(numbers, values, strict=True), lambda p: p[0])
    ]


def _for_each(record: Record, key: str, size: int, what: str, source: Source) -> list[Any]:
    values = record.get(key)
    if not isinstance(values, list) or len(values) != size:
        raise fault(source, 0, f'"{key}" must have one item for each of the {size} {what}')
    return values


def _sentence_numbers(words: list[str]) -> list[int]:
    """For tokens that come without sentences: one ends at a stop, with the quotes that close after it."""
    numbers: list[int] = []
    number, has_ended, is_quoted = 0, False, False
    for word in words:
        if has_ended and not (word in _STOPS or word in _CLOSERS or (word == '"' and is_quoted)):
            number, has_ended = number + 1, False
        has_ended, is_quoted = has_ended or word in _STOPS, is_quoted != (word == '"')
        numbers.append(number)
    return numbers


def _holds_the_text(record: Record, key: str) -> bool:
    """A list under that name may also be the user's own, of files or labels, with the text elsewhere."""
    value: Any = record.get(key)
    words = list(chain.from_iterable(value)) if is_nested(value, str, 2) else value
    if not is_nested(words, str, 1):
        return False
    if _cluster_keys(record):
        return True
    texts = (own for name, own in record.items() if isinstance(own, str) and name != "text")
    is_longest = all(len(text.split()) <= len(words) or len(text.split()) < 2 for text in texts)
    return is_longest and 2 * sum(bool(_NO_WORD.search(word)) for word in words) <= len(words)


def _from_tokens(record: Record, key: str) -> Record:
    """F-COREF's "tokens" and AllenNLP's "document", whose spans count as ours do."""
    words = record[key]
    if is_nested(words, str, 2):
        return _replacing(record, (key,), {"sentences": words})
    numbers = _sentence_numbers(words)
    new = {"sentences": _grouped(words, numbers)}
    if isinstance(speakers := record.get("speakers"), list) and len(speakers) == len(words):
        new["speakers"] = _grouped(speakers, numbers)
    return _replacing(record, (key,), new)


def _from_word_level(record: Record, source: Source) -> Record:
    """wl-coref, and Stanza's training data. Their ends are exclusive, under either name."""
    words = record["cased_words"]
    numbers = _for_each(record, "sent_id", len(words), "words", source)
    new: Record = {"id": record["document_id"]} if "document_id" in record and "id" not in record else {}
    if re.fullmatch("[0-9]{1,9}", str(record.get("part_id"))):
        new["part"] = int(record["part_id"])
    new["sentences"] = _grouped(words, numbers)
    if record.get("speaker") is not None:
        new["speakers"] = _grouped(_for_each(record, "speaker", len(words), "words", source), numbers)
    for key in _cluster_keys(record):
        name = "clusters" if key == "span_clusters" and record.get("clusters") is None else key
        new[name] = [[[start, end - 1] for start, end in cluster] for cluster in record[key]]
    if record.get("span_clusters") and "span_clusters" not in _cluster_keys(record):
        raise fault(source, 0, '"span_clusters" must have the shape [[[start, end], ...], ...]')
    taken = ("document_id",) * ("id" in new) + ("part_id",) * ("part" in new)
    return _replacing(record, ("cased_words", "sent_id", "speaker", "span_clusters", *taken), new)


def _cluster_keys(record: Record) -> list[str]:
    return [
        key
        for key, value in record.items()
        if key.endswith("clusters")
        and is_nested(value, int, 3)
        and all(len(s) == 2 for c in value for s in c)
    ]


def _from_preco(record: Record, source: Source) -> Record:
    """A mention is [sentence, start, exclusive end], and a token of white space parts the paragraphs."""
    sentences, mentions = record["sentences"], record["mention_clusters"]
    if {len(mention) for cluster in mentions for mention in cluster} - {3}:
        return record
    firsts = [0, *accumulate(map(len, sentences))]
    kept_before = [0, *accumulate(bool(word.strip()) for words in sentences for word in words)]

    def span(sentence: int, start: int, end: int) -> list[int]:
        if not is_nested([sentence, start, end], int, 1):
            raise fault(source, 0, 'each mention of "mention_clusters" must be three whole numbers')
        if 0 <= sentence < len(sentences) and 0 <= start < end <= len(sentences[sentence]):
            first, after = (kept_before[firsts[sentence] + edge] for edge in (start, end))
            if first < after:
                return [first, after - 1]
        raise fault(source, 0, f'the mention {[sentence, start, end]} of "mention_clusters" holds no words')

    new = {
        "sentences": [kept for words in sentences if (kept := list(filter(str.strip, words)))],
        "clusters": [[span(*mention) for mention in cluster] for cluster in mentions],
    }
    return _replacing(record, ("mention_clusters",), new)


def _is_wrapped(sentences: Any) -> bool:
    first = sentences[0] if isinstance(sentences, list) and sentences else None
    return isinstance(first, list) and first[:1] == ["[CLS]"] and first[-1] == "[SEP]"


def _from_pieces(record: Record, source: Source) -> Record:
    """The descendants of e2e-coref that use BERT keep segments of word pieces, and count spans in those."""
    if not is_nested(record["sentences"], str, 2):
        raise fault(source, 0, '"sentences" holds a tokenizer\'s numbers; give the words instead')
    pieces = [piece for segment in record["sentences"] for piece in segment]
    if record.get("subtoken_map") is None:
        owners = list(accumulate(not piece.startswith("##") for piece in pieces))
    else:
        owners = _for_each(record, "subtoken_map", len(pieces), "word pieces", source)
    real = [place for place, piece in enumerate(pieces) if piece not in _SPECIAL_PIECES]
    groups = _grouped(real, [owners[place] for place in real])
    words = ["".join(_PIECE_MARK.sub("", pieces[place]) for place in group) for group in groups]
    old: tuple[str, ...] = ("subtoken_map", "sentence_map")
    if is_nested(record.get("tokens"), str, 1) and len(record["tokens"]) == len(words):
        words, old = record["tokens"], (*old, "tokens")  # as they were before the tokenizer
    numbers = _sentence_numbers(words)
    if record.get("sentence_map") is not None:
        by_piece = _for_each(record, "sentence_map", len(pieces), "word pieces", source)
        numbers = [by_piece[group[0]] for group in groups]
    new = {"sentences": _grouped(words, numbers)}
    speakers = record.get("speakers")
    if isinstance(speakers, list) and speakers and all(isinstance(segment, list) for segment in speakers):
        flat = {"speakers": [name for segment in speakers for name in segment]}
        names = _for_each(flat, "speakers", len(pieces), "word pieces", source)
        new["speakers"] = _grouped([names[group[0]] for group in groups], numbers)

    word_at = {place: word for word, group in enumerate(groups) for place in group}
    word_of = {str(owners[place]): word for place, word in word_at.items()}
    for place, owner in enumerate(map(str, owners)):
        if owner in word_of:  # the map gives a special piece to a word beside it
            word_at.setdefault(place, word_of[owner])
    for key in _cluster_keys(record):
        if not all(edge in word_at for cluster in record[key] for span in cluster for edge in span):
            raise fault(source, 0, f'a span of "{key}" lies outside the words\' {len(pieces)} pieces')
        clusters = ([(word_at[start], word_at[end]) for start, end in c] for c in record[key] if c)
        new[key] = [list(map(list, dict.fromkeys(cluster))) for cluster in clusters]
    return _replacing(record, old, new)
