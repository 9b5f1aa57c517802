"""The words that stand around a name and are not quite part of it, and how two names compare."""

import re
from functools import lru_cache


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These stay, since they tell relatives apart.
COURTESIES = _listed(
    "mr mrs ms miss messrs misses mx dr doctor sir dame lady lord madam madame mme mademoiselle monsieur "
    "master mistress aunt auntie uncle cousin father mother brother sister saint st king queen prince "
    "princess duke duchess count countess earl baron baroness pope emperor empress sultan sheikh captain capt"
)
# These go, where a full name follows.
OFFICES = _listed(
    "president minister secretary senator sen representative rep congressman congresswoman governor gov "
    "mayor chancellor premier ambassador judge justice chairman chairwoman chair director executive "
    "officer ceo cfo manager coach professor prof general gen colonel col major lieutenant lt sergeant "
    "sgt admiral commander reverend rev bishop archbishop cardinal rabbi imam inspector detective "
    "commissioner spokesman spokeswoman leader speaker chief editor author actor actress singer founder "
    "democrat republican"
)
EPITHETS = _listed(
    "poor dear dearest darling little young old good sweet lovely beloved honest my our your his her "
    "their oh o ah all both even only the a an this that but and yes no well why hi hello hey thanks"
)
ALSO_SURNAMES = _listed("bishop duke earl judge king lord major pope prince singer")
GENERATIONS = _listed("jr sr ii iii iv")
OWNERS = _listed("king queen prince people children women men citizens workers veterans")  # "People's Party"
PARTICLES = _listed("al bin ibn da de del della der di du el la le van von y")
TITLE_WORDS = _listed("a and at for from in of on the to with without")
ROLES = _listed("q a speaker interviewer interviewee host guest caller agent customer user assistant")
COMPANY_ENDINGS = _listed("inc ltd llc plc corp co gmbh ag sa")
_UNSPOKEN = _listed("of for and the on in at &")
_WORD = re.compile(r"[^\W_]+")


def plain(word: str) -> str:
    return word.casefold().removesuffix(".")


@lru_cache(maxsize=1 << 14)
def core_of(name: str) -> tuple[str, ...]:
    """Its own words, in lower case: no title, and no "Inc."."""
    words = _WORD.findall(name.casefold().replace(".", "") if name.isupper() else name.casefold())
    start, end = 0, len(words)
    while end - start > 1 and (words[start] in COURTESIES or words[start] in OFFICES):
        if words[start + 1] == "of":
            break
        start += 1
    while end - start > 1 and words[end - 1] in COMPANY_ENDINGS:
        end -= 1
    return tuple(words[start:end])


def is_acronym(name: str) -> bool:
    return name.isupper() and 1 < len(letters := name.replace(".", "")) <= 8 and letters.isalpha()


def acronyms_of(core: tuple[str, ...]) -> set[str]:
    """With and without its small words."""
    if len(core) < 2:
        return set()
    return {"".join(word[0] for word in core if word not in skipped) for skipped in (_UNSPOKEN, ())}


def shortens(short: str, full: str) -> bool:
    """Whether one name is the other, a part of it, its initials or its acronym."""
    own, others = core_of(short), core_of(full)
    if is_acronym(short) and own and own[0] in acronyms_of(others):
        return True
    initials = {word[0] for word in others}
    rest = [word for word in own if word not in others]
    return len(rest) < len(own) and len(rest) <= len(others) and all(word in initials for word in rest)
