"""List who promised what in a meeting.

python examples/meeting_promises.py [TRANSCRIPT]
"""

import re
import sys

import fastcoref

SAMPLE = """Anna Berg (00:01): The budget is late. I'll send it on Friday.
Tom Lind (00:09): Thanks. Carla, can you book the hall?
Carla Ruiz (00:15): Yes. I will call the owner today.
"""
PROMISE = re.compile(r"\bI(?: will|['’]ll| am going to|['’]m going to| promise)\b[^.?!]*[.?!]?")

if __name__ == "__main__":
    result = fastcoref.load().resolve(fastcoref.read_text(sys.argv[1]) if len(sys.argv) > 1 else SAMPLE)
    for turn in result.quotations:
        for promise in PROMISE.finditer(result.text, turn.start, turn.end):
            words = result.passage(*promise.span(), persons=True).resolved_text
            print(f"{turn.speaker or 'Somebody'}: {' '.join(words.split())}")
