"""Resolve a column of a pandas table, and make a second table with a row for each mention.

python examples/pandas_column.py
"""

import pandas as pd

import fastcoref

notes = pd.DataFrame(
    {
        "text": [
            "Mrs. Okafor repaired her bicycle.",
            None,
            "Peter missed the train, so he walked.",
            "Nothing happened.",
        ]
    },
    index=pd.Index([101, 102, 103, 104], name="note"),
)

texts = notes["text"].dropna()
results = pd.Series(list(fastcoref.load().resolve_many(texts, workers=2)), index=texts.index)

# Assignment aligns on the index, so a missing text stays missing.
notes["resolved"] = results.map(lambda result: result.rewrite())
mentions = pd.DataFrame(
    {"note": note, **record} for note, result in results.items() for record in result.to_records()
)

print(notes.to_string(), end="\n\n")
print(mentions[["note", "cluster", "main", "text", "start", "end", "confidence"]].to_string(index=False))
