"""Search a few articles from a chat. The last question finds its passage once it names what it asks about.

python examples/chat_retrieval.py
"""

from retrieval import Bm25, words

import fastcoref

ARTICLES = [
    "Peter Lind is a painter from Oslo.\n\nHe won his first prize in 2009.",
    "Maria Okafor is a baker from Leeds.\n\nShe won her first big prize, a national one, in 2015.",
]
CHAT = [
    {"role": "user", "content": "Who is Peter Lind?"},
    {"role": "assistant", "content": "Peter Lind is a Norwegian painter."},
    {"role": "user", "content": "When did he win a big prize?"},
]

if __name__ == "__main__":
    resolver = fastcoref.load()
    passages = [own.plain_text for result in resolver.resolve_many(ARTICLES) for own in result.passages(13)]
    index, question = Bm25(passages), resolver.follow_up(CHAT)
    for query in (question.text, " ".join([question.plain_text, *question.names])):
        print(f"{query} -> {passages[index.best(words(query))[0]]}")
