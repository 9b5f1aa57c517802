"""How two names compare, and which of its names an entity goes by."""
import re
from functools import lru_cache

from fastcoref._core.text.words import COMPANY_ENDINGS, COURTESIES, OFFICES

RARE_NAME = 10  # times rarer than the entity's commonest name
TITLES = COURTESIES | OFFICES
NICKNAME = re.compile(r""" ["“‘'(]([^"“”‘’'()]+)["”’')](?= )""")

cdef dict SEXES = {  # as in a token's notes
    title: sex for sex, titles in enumerate([
        "mr sir lord monsieur master uncle father brother king prince duke count earl baron emperor",
        "mrs ms miss dame lady madam madame mme mademoiselle mistress aunt auntie mother sister queen princess "
        "duchess countess baroness empress",
    ], 1) for title in titles.split()
}
cdef frozenset UNSPOKEN = frozenset("of for and the on in at &".split())
cdef object words_in = re.compile(r"[^\W_]+").findall


def plain(str word):
    return word.casefold().removesuffix(".")


def sex_of_titles(titles):
    """They are in lower case, with no full stop. It is 0 if none tells."""
    return max([SEXES.get(title, 0) for title in titles], default=0)


@lru_cache(maxsize=1 << 14)
def core_of(str name):
    """Its own words, in lower case: no title, and no "Inc."."""
    cdef list words = words_in(name.casefold().replace(".", "") if name.isupper() else name.casefold())
    cdef Py_ssize_t start = 0, end = len(words)
    while end - start > 1 and words[start] in TITLES and words[start + 1] != "of":
        start += 1
    while end - start > 1 and words[end - 1] in COMPANY_ENDINGS:
        end -= 1
    return tuple(words[start:end])


cpdef bint is_acronym(str name):
    letters = name.replace(".", "")
    return name.isupper() and 1 < len(letters) <= 8 and letters.isalpha()


cpdef set acronyms_of(tuple core):
    """With and without its small words."""
    if len(core) < 2:
        return set()
    return {"".join([word[0] for word in core if word not in skipped]) for skipped in (UNSPOKEN, ())}


cpdef bint shortens(str short, str full):
    """Whether one name is the other, a part of it, its initials or its acronym."""
    cdef tuple own = core_of(short), others = core_of(full)
    if own and is_acronym(short) and own[0] in acronyms_of(others):
        return True
    rest = [word for word in own if word not in others]
    return len(rest) < len(own) and len(rest) <= len(others) and {word[0] for word in others}.issuperset(rest)


cdef dict tallied(list names):
    """Commonest first. Names that differ only in case are one, in mixed case if any has it."""
    cdef dict spellings = {}, own
    for name in names:
        own = spellings.setdefault(name.casefold(), {})
        own[name] = own.get(name, 0) + 1
    counts = []
    for own in spellings.values():
        ranks = {name: (not name.isupper() and not name.islower(), count) for name, count in own.items()}
        counts.append((-sum(own.values()), len(counts), max(ranks, key=ranks.get)))
    return {name: -count for count, _, name in sorted(counts)}


cdef Py_ssize_t n_full_words(str name) except -1:
    return len([word for word in core_of(NICKNAME.sub("", name) if name.count(" ") > 1 else name) if len(word) > 1])


def usual_name(list names):
    """The commonest, or a fuller form of it that is not rare or that introduced it. And how often each is used."""
    if not names or names.count(names[0]) == len(names):  # as for most entities
        return names[0] if names else None, dict.fromkeys(names, len(names))
    aliases = tallied(names)
    commonest = next(iter(aliases))
    lengths = {
        name: n_full_words(name)
        for name, count in aliases.items()
        if name is commonest
        or (count * RARE_NAME >= aliases[commonest] or name == names[0]) and shortens(commonest, name)
    }
    return max(lengths, key=lengths.get, default=commonest), aliases
