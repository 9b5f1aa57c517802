"""The encoder in plain NumPy and floats, from a model's own arrays. Each function is one layer."""

from itertools import pairwise

import numpy as np
from scipy.special import ndtr, softmax

from fastcoref._core.encoder.spellings import Field, spell
from fastcoref._core.text.quotations import quotation_numbers

VALUE, OUT, SCORE, ACTIVATION = 512, 2048, 1024, 127


def from_bytes(activations):
    return (activations.astype(float) - 128) / ACTIVATION


def sigmoid_of_half(x):
    return 1 / (1 + np.exp(-2 * x))


def layer(arrays, name, inputs, limit=16):
    sums = inputs @ arrays[f"{name}.weights"] * ACTIVATION + arrays[f"{name}.bias"]
    return (sums * arrays[f"{name}.multipliers"] / 4096 / VALUE).clip(-limit, limit)


def score(arrays, name, hidden):
    return hidden.clip(min=0) @ arrays[f"{name}.out"] / OUT + arrays[f"{name}.out_bias"][0] / SCORE


def repeat_flags(keys, index):
    flags = []
    for others in (keys[:index][::-1], keys[index + 1 :]):
        distance = others.index(keys[index]) + 1 if keys[index] in others else 0
        flags += [low < distance <= high for low, high in ((0, 8), (8, 32), (32, 128), (128, 1024))]
    return flags


def words(arrays, doc, lexicon):
    (keys, sexes, _, _), tokens, quoted = spell(doc, lexicon), doc.token_array(), quotation_numbers(doc) > 0
    rows = {key: number + Field.N_FIELDS for number, key in enumerate(arrays["keys"].tolist())}
    norms, speakers, sums = tokens["norm"].tolist(), tokens["speaker"], []
    pairs = list(zip([None, *norms], norms, strict=False))
    for index, own in enumerate(keys.tolist()):
        fields = (
            [Field.FIELD_WORD, Field.FIELD_SHAPE] if own[Field.FIELD_WORD] in rows else range(Field.N_FIELDS)
        )
        table = arrays["table"][[rows.get(own[field], field) for field in fields]].sum(axis=0, dtype=int)
        facts = [
            *(tokens["flags"][index] & 128 > 0, index > 0 and tokens["flags"][index] & 64 > 0),
            *(index == 0, index == len(norms) - 1),
            *(index > 0 and speakers[index] != speakers[index - 1], speakers[index] >= 0),
            *(sexes[index] == 1, sexes[index] == 2),
            *repeat_flags(norms, index),
            *repeat_flags(pairs, index),
            *(quoted[index], True),
        ]
        sums.append(table * arrays["table_scale"][0] + np.array(facts, int) @ arrays["facts"])
    return np.tanh(np.array(sums) / VALUE)


def lstm(arrays, name, inputs):
    state = cell = np.zeros(len(arrays[f"{name}.bias"]) // 4)
    states = []
    for row in inputs:
        admit, keep, candidate, show = np.split(layer(arrays, name, np.r_[row, state]), 4)
        cell = sigmoid_of_half(keep) * cell + sigmoid_of_half(admit) * np.tanh(candidate)
        states.append(state := sigmoid_of_half(show) * np.tanh(cell))
    return np.array(states)


def norm(rows, values):
    """The values, and the activations that stand for them."""
    gains, biases, centres, scales = rows / np.array([[4096], [VALUE], [VALUE], [2**15]])
    values = (values - values.mean(axis=1, keepdims=True)) / np.sqrt(values.var(axis=1, keepdims=True) + 1e-5)
    values = values * gains + biases
    return values, ((values - centres) * scales * VALUE / ACTIVATION).clip(-1, 1)


def attention(arrays, name, inputs):
    sharpness = arrays[f"{name}.sharpness"] / 4096 * 8 / 2**15
    queries, keys, values = (
        np.stack(np.hsplit(layer(arrays, f"{name}.{part}", inputs, limit / 8) * 8, len(sharpness)))
        for part, limit in (("query", ACTIVATION), ("key", 64), ("value", 64))
    )
    return (
        np.hstack(softmax(queries @ keys.transpose(0, 2, 1) * sharpness[:, None, None], axis=-1) @ values)
        / 64
    )


def gelu(scales, values):
    steps = (values * ndtr(values) * VALUE * scales / 2**15).clip(-16, 239)
    return (steps + 16 - 128) / ACTIVATION


def window_states(arrays, words):
    values, inputs = norm(
        arrays["norm"], layer(arrays, "widen", words) + arrays["places"][: len(words)] / VALUE
    )
    for number in range(sum(name.endswith(".sharpness") for name in arrays)):
        name = f"block{number}"
        mixed = layer(arrays, f"{name}.mix", attention(arrays, name, inputs), 64)
        values, inputs = norm(arrays[f"{name}.first"], values + mixed)
        hidden = gelu(arrays[f"{name}.gelu"], layer(arrays, f"{name}.up", inputs, 64))
        values, inputs = norm(arrays[f"{name}.second"], values + layer(arrays, f"{name}.down", hidden, 64))
    return inputs


def transformer(arrays, words):
    window, core, parts = len(arrays["places"]), arrays["core"].item(), []
    count, after = 1 if len(words) <= window else -(-len(words) // core), (window - core) // 4
    for start, end in pairwise(np.arange(count + 1) * len(words) // count):
        first = max(0, start - (window - core - after))
        parts.append(window_states(arrays, words[first : end + after])[start - first : end - first])
    return np.vstack(parts)


def states(arrays, inputs):
    if "places" in arrays:
        return transformer(arrays, inputs)
    for number in range(0, sum(name.startswith("lstm") and name.endswith(".bias") for name in arrays), 2):
        backward = lstm(arrays, f"lstm{number + 1}", inputs[::-1])[::-1]
        inputs = np.hstack([lstm(arrays, f"lstm{number}", inputs), backward])
    return inputs


def head_scores(arrays, states):
    return score(arrays, "head", layer(arrays, "head", states))


def side_scores(arrays, states, sentences, head):
    """For the left and then the right, the score of each token where that side could stop."""
    queries, keys = layer(arrays, "edge_query", states[head]), layer(arrays, "edge_key", states)
    for side, (step, offsets) in enumerate(
        zip((-1, 1), np.split(arrays["edge_offsets"] / VALUE, [16]), strict=True)
    ):
        units = np.split(np.arange(len(queries)), 2)[side]
        places = (head + step * np.arange(len(offsets))).tolist()
        yield {
            token: (queries[units] + keys[token, units] + offset).clip(min=0)
            @ arrays["edge_outs"][side]
            / OUT
            for token, offset in zip(places, offsets, strict=True)
            if 0 <= token < len(states) and sentences[token] == sentences[head]
        }


def mention_vectors(arrays, words, states, mentions):
    rows = [
        np.r_[states[head], states[end - 1], words[head], words[start], words[start:end].mean(axis=0)]
        for head, start, end in mentions
    ]
    return np.tanh(layer(arrays, "mention", np.array(rows)))


def shortlist(arrays):
    """Its length, and its window."""
    return arrays.get("shortlist", (8, 256))


def coarse_scores(arrays, vectors, heads, norms, g):
    """As [later, earlier], and -inf where no link is allowed."""
    query, key = layer(arrays, "query", vectors), layer(arrays, "key", vectors)
    own, if_same, by_distance, by_distance_if_same = query[:, -4:].T[:, :, None]
    distance, same = heads[:, None] - heads, norms[heads][:, None] == norms[heads]
    far, prior = np.log2(distance.clip(1, 1024)) / 4, (-np.logaddexp(0, -g)).clip(min=-3)
    scores = query[:, :-4] @ key[:, :-1].T + own + key[:, -1] + prior[:, None] + prior
    scores += (by_distance - 1) * far + same * (if_same + 2 + by_distance_if_same * far)
    return np.where((distance > 0) & (same | (distance <= shortlist(arrays)[1])), scores, -np.inf)


class Pairs:
    """The rows of the facts about two mentions, each given as (head, start, end)."""

    def __init__(self, doc, lexicon):
        self.tokens, self.quotations = doc.token_array(), quotation_numbers(doc)
        self.words = [doc.text[token["start"] : token["end"]] for token in self.tokens]
        self.lexemes = lexicon.lexeme_array()[self.tokens["lexeme"]]

    def compared(self, mention):
        first = max(mention[1], mention[0] - 5)
        return range(first, min(first + 10, mention[2]))

    def abbreviates(self, short, long):
        word = self.words[short[0]].replace(".", "")
        initials = "".join(
            self.words[token][0] for token in self.compared(long) if self.words[token][0].isupper()
        )
        return word.isupper() and 1 < len(word) <= 6 and initials.endswith(word)

    def kinship(self, earlier, later):
        u, v = self.lexemes[earlier[0]], self.lexemes[later[0]]
        norms = self.tokens["norm"][[earlier[0], later[0]]].tolist()
        kinds = [
            norms[0] == norms[1],
            self.abbreviates(earlier, later) or self.abbreviates(later, earlier),
            (u["noun_lemma"] or norms[0] % 2**32) == (v["noun_lemma"] or norms[1] % 2**32),
            set(u["senses"]) & set(v["senses"]) - {0},
            set(u["hypernyms"]) & set(v["senses"]) - {0},
            set(v["hypernyms"]) & set(u["senses"]) - {0},
        ]
        return next((number for number, holds in enumerate(kinds) if holds), 0)

    def rows(self, earlier, later):
        u, v = self.tokens[earlier[0]], self.tokens[later[0]]
        norms_u, norms_v = (self.tokens["norm"][self.compared(own)].tolist() for own in (earlier, later))
        quoted_u, quoted_v = self.quotations[[earlier[0], later[0]]]
        nestings = [
            earlier[2] > later[0],
            later[1] <= earlier[0],
            later[1] == earlier[2],
            later[1] == earlier[2] + 1,
        ]
        quotings = [quoted_v and quoted_u == quoted_v, quoted_u and quoted_v, quoted_v, quoted_u]
        groups = [
            (20, int(2 * np.log2(later[0] - earlier[0] + 0.01))),
            (6, v["sentence"] - u["sentence"]),
            (3, 0 if min(u["speaker"], v["speaker"]) < 0 else 1 + (u["speaker"] == v["speaker"])),
            (8, (u["norm"] == v["norm"]) + 2 * (v["norm"] in norms_u) + 4 * (u["norm"] in norms_v)),
            (4, sum(norm not in norms_u for norm in norms_v)),
            (4, sum(norm not in norms_v for norm in norms_u)),
            (4, sum(norm in norms_u for norm in norms_v)),
            (5, next((number for number, holds in enumerate(nestings, 1) if holds), 0)),
            (5, next((number for number, holds in enumerate(quotings, 1) if holds), 0)),
            (6, self.kinship(earlier, later)),
        ]
        firsts = np.cumsum([0, *(size for size, _ in groups)])
        return [first + min(value, size - 1) for first, (size, value) in zip(firsts, groups, strict=False)]


def link_scores(arrays, vectors, later, earlier, coarse, facts):
    """The last four have an entry for each link."""
    scores = None
    for name in sorted(name.removesuffix(".facts") for name in arrays if name.endswith(".facts")):
        if scores is not None:
            totals, expected = 1 + np.bincount(later, np.exp(scores), len(vectors)), vectors.copy()
            np.add.at(expected, later, np.exp(scores)[:, None] * vectors[earlier])
            expected /= totals[:, None]
            gates = sigmoid_of_half(layer(arrays, f"{name}.gate", np.hstack([vectors, expected])))
            vectors = vectors + gates * (expected - vectors)
        as_later, as_earlier = np.hsplit(layer(arrays, f"{name}.sides", vectors), 2)
        hidden = as_later[later] + as_earlier[earlier] + arrays[f"{name}.facts"][facts].sum(axis=1) / VALUE
        hidden += layer(arrays, f"{name}.product", vectors[later] * vectors[earlier])
        scores = coarse + score(arrays, name, hidden)
    return scores
