"""List the characters of a novel by how often they are mentioned, pronouns included.

python examples/novel_characters.py [TEXT_FILE]
"""

import sys
from collections import Counter, defaultdict

import fastcoref

SAMPLE = """Martha Quill kept the lighthouse. She trimmed the lamp at dusk, and she wrote her log at dawn.

One morning Thomas Reed rowed out from the harbour. He tied up his boat and climbed the steps.

Martha put down her pen. She had not seen a visitor since March.
"""
MOST_SHOWN = 20


def characters(result: fastcoref.Resolution) -> dict[str, list[fastcoref.Mention]]:
    """The mentions of each named person. In a long book, several clusters may have the same name."""
    found = defaultdict(list)
    for cluster in result.clusters:
        if cluster.entity_type == "person" and cluster.name:
            found[cluster.name] += cluster.mentions
    return found


if __name__ == "__main__":
    text = fastcoref.read_text(sys.argv[1]) if len(sys.argv) > 1 else SAMPLE
    cast = characters(fastcoref.load().resolve(text))
    for name in sorted(cast, key=lambda name: -len(cast[name]))[:MOST_SHOWN]:
        forms = Counter(" ".join(mention.text.split()) for mention in cast[name])
        print(f"{len(cast[name]):6}  {name}: {', '.join(form for form, _ in forms.most_common(5))}")
