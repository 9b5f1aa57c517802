"""Converts bracketed trees to CoNLL-2012 rows, with parse bits."""

import re

_PIECE = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\)|\(([^\s()]+)|\)")


def sentences_of(trees):
    """For each tree, the `[word, tag, parse bit]` of each token."""
    sentences, opened, depth = [], "", 0
    for tag, word, label in _PIECE.findall(trees):
        if label:
            sentences += [] if depth else [[]]
            opened, depth = f"{opened}({label}", depth + 1
        elif word:
            sentences[-1].append([word, tag, opened + "*"])
            opened = ""
        else:
            sentences[-1][-1][-1] += ")"
            depth -= 1
    return sentences


def conll_2012(trees, clusters, names=(), name="invented"):
    """Spans count tokens, end exclusive. `names` holds `(start, end, type)`."""
    mentions = [(*span, number) for number, cluster in enumerate(clusters) for span in cluster]
    lines, token = [f"#begin document ({name}); part 000"], 0
    for sentence in sentences_of(trees):
        for position, (word, tag, bit) in enumerate(sentence):
            brackets = "|".join(
                f"{'(' * (start == token)}{number}{')' * (end == token + 1)}"
                for start, end, number in mentions
                if token in (start, end - 1)
            )
            entity = "".join(f"({kind}" for start, _, kind in names if start == token) + "*"
            entity += "".join(")" for _, end, _ in names if end == token + 1)
            lines.append(f"{name} 0 {position} {word} {tag} {bit} - - - - {entity} {brackets or '-'}")
            token += 1
        lines.append("")
    return "\n".join([*lines, "#end document\n"])
