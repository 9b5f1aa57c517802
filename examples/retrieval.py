"""Cut a text into passages for a search index, with names in the place of pronouns.

    python examples/retrieval.py [TEXT_FILE]

The whole text is resolved before it is cut, so a passage gets names from the paragraphs before it. Each line
of the output has the words to index, and the offsets of the original words to show to a reader.
"""

import json
import re
import sys
from collections import deque
from collections.abc import Iterator

import fastcoref

SAMPLE = """Maria Okafor opened a bakery in Leeds in 2009. She had trained in Lyon.

She won a national prize in 2015. Her rye bread is now sold in forty shops.
"""
PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")


def passages(result: fastcoref.Resolution) -> Iterator[dict[str, object]]:
    waiting = deque(result.replacements())
    for paragraph in PARAGRAPH.finditer(result.text):
        start = position = paragraph.start()
        end = start + len(paragraph.group().rstrip())
        pieces = []
        while waiting and waiting[0].mention.end <= end:
            replacement = waiting.popleft()
            pieces += [result.text[position : replacement.mention.start], replacement.text]
            position = replacement.mention.end
        yield {"start": start, "end": end, "text": "".join([*pieces, result.text[position:end]])}


if __name__ == "__main__":
    text = fastcoref.read_text(sys.argv[1]) if len(sys.argv) > 1 else SAMPLE
    for passage in passages(fastcoref.load().resolve(text)):
        print(json.dumps(passage))
