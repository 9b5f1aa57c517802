"""Strange texts, and what must hold of the result for any of them."""

import itertools

from hypothesis import strategies as st

WORDS = "Mary Smith John Dr. Acme Inc. the a dog company he she her his it its they I you 's and of who"
WORDS += ' said saw is left . , ? " “ ” ( ) - 1999 é 🚲 \x00 \ud800'
words = st.sampled_from(WORDS.split(" "))
characters = st.characters(exclude_categories=()) | st.characters(categories=["Cs", "Cc", "Zs", "Zl"])
gaps = st.sampled_from([" ", " ", " ", " ", "", "\n", "\r\n\r\n", "\t", "\xa0"])
prose = st.lists(st.tuples(words, gaps).map("".join), min_size=10, max_size=80).map("".join)
sentences = st.lists(st.lists(words | st.text(characters, min_size=1, max_size=4), max_size=20), max_size=6)

STRANGE = {
    "empty": "",
    "blank": " \n\t\r\n ",
    "surrogates": "Mary \ud800 lost \udfff her key\ud83d",
    "nul": "Mary\x00 lost her\x00\x00 key. \x00",
    "one huge word": "a" * 1_000_000,
    "no punctuation": "Mary saw the dog and she told John that it was his " * 1000,
    "only punctuation": '.,"(' * 5000,
    "one pronoun": "he " * 5000,
    "one name": "Mary Smith " * 3000,
    "nested": "the friend of " * 2000 + "Mary's " * 2000 + "dog",
    "other scripts": "他说她来了。 قالت إنها هنا e\u0301\u200d👩\u200d👩\u200d👧",
}


def check(result, text):
    assert result.text == text
    assert list(itertools.chain(*result.sentences)) == result.tokens
    spans = result.spans()
    flat = list(itertools.chain(*spans))
    assert len(set(flat)) == len(flat)
    first_starts = [cluster[0][0] for cluster in spans]
    assert first_starts == sorted(first_starts)
    for cluster, own_spans in zip(result.clusters, spans, strict=True):
        starts = [mention.start for mention in cluster.mentions]
        assert starts == sorted(starts)
        assert len(starts) > 1 or cluster.main.speaker is not None  # a speaker's one "I" stands alone
        members = set(cluster.mentions)
        assert cluster.main in members
        for mention, (start, end) in zip(cluster.mentions, own_spans, strict=True):
            assert 0 <= start <= mention.head[0] < mention.head[1] <= end <= len(text)
            assert mention.text == text[start:end]
            assert mention.text.startswith(result.tokens[mention.token_start])
            assert mention.text.endswith(result.tokens[mention.token_end - 1])
            assert mention.antecedent is None or mention.antecedent in members
            assert mention.antecedent != mention
