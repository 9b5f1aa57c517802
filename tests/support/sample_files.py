"""One small document in the column formats, and what a file's records come to."""

from fastcoref import InputError
from fastcoref.formats import _registry
from fastcoref.formats._base import Options

CONLL = """\
#begin document (tales/one); part 002
tales/one  2  0  Ines   NNP   (TOP(S(NP*)  -  -  -  Ada  (PERSON)  (7)
tales/one  2  1  fed    VBD   (VP*         -  -  -  Ada  *         -
tales/one  2  2  her    PRP$  (NP*         -  -  -  Ada  *         (3|(7)
tales/one  2  3  goat   NN    *))))        -  -  -  Ada  *         3)

tales/one  2  0  It     PRP   (TOP(S(NP*)  -  -  -  Bo   *         (3)
tales/one  2  1  slept  VBD   (VP*)))      -  -  -  Bo   *         -

#end document
"""
CONLLU = """\
# newdoc id = one
# global.Entity = eid-etype-head-other
# sent_id = one-1
# speaker = Ada
1	Ines	Ines	PROPN	NNP	_	2	nsubj	_	Entity=(e7-person-1)|Gloss=x
2	fed	feed	VERB	VBD	_	0	root	_	_
3	her	her	PRON	PRP$	_	4	nmod:poss	_	Entity=(e3-animal-2(e7-person-1)
4	goat	goat	NOUN	NN	_	2	obj	_	Bridge=e7<e3|Entity=e3)

# sent_id = one-2
# speaker = Bo
1-2	It's	_	_	_	_	_	_	_	_
1	It	it	PRON	PRP	_	2	nsubj	_	Entity=(e3-animal-1)
2	's	be	AUX	VBZ	_	0	root	_	_
2.1	_	_	_	_	_	_	_	2:dep	Entity=(e7-person-1)

"""
CLUSTERS = [[(0, 1), (2, 3)], [(2, 4), (4, 5)]]


def outcomes(path):
    """Each record's text, or its error."""
    found = []
    for source in _registry.Sources(str(path), None):
        try:
            document = _registry.parse(source, Options())
            found.append(document.text or document._written()[0])
        except InputError as error:
            found.append(error)
    return found
