"""The interface of the F-COREF package over our resolver, so that its users change one import."""

import json
import math
import os
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

from fastcoref._core.base.doc import Doc
from fastcoref._document import Span
from fastcoref._mentions import Mention
from fastcoref._reading.spelling import plain_words
from fastcoref._resolution import Resolution
from fastcoref._resolver import load
from fastcoref._util.arguments import is_integer, is_series, refuse_table, unwrapped
from fastcoref._util.atomic import atomic_write
from fastcoref._util.caching import lazy_attribute
from fastcoref.errors import InputError, ModelError, UsageError
from fastcoref.integrations._link_paths import LinkPaths

__all__ = ["CorefResult", "FCoref"]

_THEIR_MODELS = ("biu-nlp/f-coref", "biu-nlp/lingmess-coref")
_MARGIN = 1e-6  # keeps the logits within a cluster finite


class CorefResult:
    """The clusters of one input. Spans index `text`, which is a string or a list of words."""

    def __init__(self, text: str | list[str], text_idx: int, result: Resolution, spans: list[list[Span]]):
        self.text = text
        self.text_idx = text_idx
        self._result = result
        self._spans = spans

    @lazy_attribute
    def clusters(self) -> list[tuple[Span, ...]]:
        """Each mention as its first and last token, which is its key in `char_map`."""
        return [tuple((start, end - 1) for start, end in cluster) for cluster in self._result.token_spans()]

    @lazy_attribute
    def char_map(self) -> dict[Span, tuple[int, Span]]:
        """Each mention's number in text order, and its span of `text`."""
        pairs = sorted(zip(chain(*self.clusters), chain(*self._spans), strict=True))
        return {tokens: (number, span) for number, (tokens, span) in enumerate(pairs)}

    @lazy_attribute
    def reverse_char_map(self) -> dict[Span, tuple[int, Span]]:
        return {span: (number, tokens) for tokens, (number, span) in self.char_map.items()}

    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        """Each mention as its slice of `text`, or else as (start, end)."""
        if as_strings:
            return [[self.text[start:end] for start, end in cluster] for cluster in self._spans]
        return [list(cluster) for cluster in self._spans]

    def get_logit(self, span_i: Sequence[int], span_j: Sequence[int]) -> float:
        """The log-odds that every link between two mentions is right, or -inf if no links join them."""
        if (product := self._paths.product_between(self._mention(span_i), self._mention(span_j))) is None:
            return -math.inf
        probability = min(max(product, _MARGIN), 1 - _MARGIN)
        return math.log(probability / (1 - probability))

    @lazy_attribute
    def _mentions(self) -> dict[Span, Mention]:
        return {
            span: mention
            for spans, cluster in zip(self._spans, self._result.clusters, strict=True)
            for span, mention in zip(spans, cluster.mentions, strict=True)
        }

    @lazy_attribute
    def _paths(self) -> LinkPaths:
        return LinkPaths(self._mentions.values())

    def _mention(self, span: Any) -> Mention:
        ends = tuple(span) if is_series(span) else ()
        if not all(map(is_integer, ends)) or ends not in self._mentions:
            raise UsageError(
                f"{span!r:.80} is not a mention. Give a span from get_clusters(as_strings=False)."
            )
        return self._mentions[ends]

    def __repr__(self) -> str:
        shown = f"{self.text[:50]}..." if len(self.text) > 50 else self.text
        return f'CorefResult(text="{shown}", clusters={self.get_clusters()})'


class FCoref:
    """F-COREF's own arguments have no effect, but for the model. Further keywords go to `fastcoref.load`."""

    def __init__(
        self,
        model_name_or_path: str | os.PathLike[str] = "ontogum",
        device: object = None,
        nlp: object = None,
        enable_progress_bar: bool = True,
        will_use_pretokenized_text: bool = False,
        **options: Any,
    ) -> None:
        self.model_name_or_path = model_name_or_path
        model = "ontogum" if model_name_or_path in _THEIR_MODELS else model_name_or_path
        try:
            self._resolver = load(model, **options)
        except ModelError as error:
            if isinstance(model, str | os.PathLike) and os.path.isfile(os.path.join(model, "config.json")):
                raise ModelError(
                    f"{model} holds a transformer model, which only F-COREF itself can run. Leave the "
                    "argument out, or give a file that `fastcoref train` wrote."
                ) from error
            raise

    def predict(
        self,
        texts: str | Iterable[str] | Iterable[Iterable[str]],
        is_split_into_words: bool = False,
        max_tokens_in_batch: int = 10000,
        output_file: str | os.PathLike[str] | None = None,
    ) -> Any:
        """A `CorefResult` for one text or one list of words, and a list of them for several."""
        inputs, is_batch = _checked_inputs(texts, is_split_into_words)
        if output_file is None:
            results = self._predict_all(inputs)
        else:
            with atomic_write(output_file) as stream:  # opened first, so that a bad path wastes no work
                results = self._predict_all(inputs)
                stream.writelines(map(_json_line, results))
        return results if is_batch else results[0]

    def _predict_all(self, inputs: list[Any]) -> list[CorefResult]:
        return [
            CorefResult(item, number, *(self._of_text if isinstance(item, str) else self._of_words)(item))
            for number, item in enumerate(inputs)
        ]

    def _of_text(self, text: str) -> tuple[Resolution, list[list[Span]]]:
        result = self._resolver.resolve(text)
        return result, result.spans()

    def _of_words(self, words: list[str]) -> tuple[Resolution, list[list[Span]]]:
        places = [place for place, word in enumerate(words) if word.strip()]  # spaCy's tokens can be blank
        result = self._resolver.resolve_tokens(self._sentences([str(words[place]) for place in places]))
        spans = result.token_spans()
        return result, [[(places[start], places[end - 1] + 1) for start, end in cluster] for cluster in spans]

    def _sentences(self, words: list[str]) -> list[list[str]]:
        if not words:
            return []
        doc, front_end = Doc.from_sentences([plain_words(words)]), self._resolver._model.front_end
        front_end.lexicon.look_up(doc)
        front_end.splitter.split(doc)
        return [words[start:end] for start, end in pairwise(doc.sentence_array().tolist())]


def _checked_inputs(texts: Any, is_split_into_words: bool) -> tuple[list[Any], bool]:
    """The texts or the lists of words, and whether the caller gave several."""
    advice = "Give a string or a list of them; or with is_split_into_words=True, a list of words or of lists."
    if isinstance(texts, str) and not is_split_into_words:
        return [texts], False
    refuse_table(texts)
    if not is_series(texts):
        raise InputError(f"The texts cannot be of type {type(texts).__name__} here. {advice}")
    items = [list(item) if is_series(item) else item for item in map(unwrapped, texts)]
    if is_split_into_words and _is_words(items):
        return [items], False
    for number, item in enumerate(items):
        if not (_is_words(item) if is_split_into_words else isinstance(item, str)):
            wanted = "a list of strings" if is_split_into_words else "a string"
            raise InputError(f"Text {number} is not {wanted}. {advice}")
    return items, True


def _is_words(item: object) -> bool:
    return isinstance(item, list) and all(isinstance(word, str) for word in item)


def _json_line(result: CorefResult) -> bytes:
    record = {
        "text": result.text,
        "clusters": result.get_clusters(as_strings=False),
        "clusters_strings": result.get_clusters(),
    }
    return f"{json.dumps(record)}\n".encode()
