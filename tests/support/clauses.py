"""Short sentences with their trees, in the notation of `trees.analysed`."""

TAGS = {"the": "DT", "a": "DT", "old": "JJ", "red": "JJ", "other": "JJ", "boats": "NNS"}
TAGS |= dict.fromkeys(["I", "we", "you", "he", "him", "she", "it", "they", "herself"], "PRP")


def phrase(words, start, governor, label):
    """The tokens of a noun phrase that follows `start` others and ends in its head."""
    *before, head = words.split()
    tag_of = {word: TAGS.get(word, "NNP" if word[0].isupper() else "NN") for word in words.split()}
    labels = {"DT": "det", "JJ": "amod", "NNP": "compound"}
    tokens = [f"{word}/{tag_of[word]}/{start + len(before) + 1}/{labels[tag_of[word]]}" for word in before]
    return " ".join([*tokens, f"{head}/{tag_of[head]}/{governor}/{label}"])


def clause(subject, verb="fell", target=None):
    root = len(subject.split()) + 1
    rest = phrase(target, root, root, "obj") if target else ""
    return f"{phrase(subject, 0, root, 'nsubj')} {verb}/VBD/0/root {rest} ././{root}/punct"


def speech(speaker, pronoun="I"):
    return (
        f'{phrase(speaker, 0, 2, "nsubj")} said/VBD/0/root "/``/5/punct {pronoun}/PRP/5/nsubj '
        "fell/VBD/2/ccomp \"/''/5/punct ././2/punct"
    )


def unreported(pronoun):
    return f"\"/``/3/punct {pronoun}/PRP/3/nsubj fell/VBD/0/root \"/''/3/punct"
