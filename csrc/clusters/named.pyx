# cython: boundscheck=True, wraparound=True
"""Gathers one document's names, clusters and contexts into its named entities."""
from libc.stdint cimport int32_t
cimport cython

from ..base.symbols cimport TAG_CD, TAG_DT, TAG_JJ, TAG_NN, TAG_NNS, TAG_POS, TAG_PRP_POSSESSIVE, TAG_VBN
from ..marks.names cimport Name, TokenNote
from ..marks.spellings cimport Spelling, may_be_one, spelling_of
from ..mentions.candidates cimport FORM_HE, FORM_I, FORM_IT, FORM_SHE, KIND_NOMINAL
from ..text.lexicon cimport CLASS_DATE, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE, CLASS_QUANTITY
from .local_entity cimport (
    CONTEXT, EVERYDAY, FEMALE, FIRST_NAME, FIXED, IN_OFFICE, MALE, N_CLASSES, ONE_NAME, PART, PRIVATE, SURE, Local,
    are_apart, gloss, key_of, short_names,
)
from .rows cimport Row, RowNote, rows_in

from fastcoref._core.marks.aliases import usual_name
from fastcoref._core.marks.spellings import HIGH_OFFICES


cdef enum:
    LONGEST_GLOSS = 4  # tokens between a name and its acronym, as in `Board (the "RSB")`
    MOST_RIVALS = 8  # a word of more names than this tells none of them

cdef frozenset COMPANIES = frozenset(
    "company firm giant maker carmaker retailer bank airline carrier operator insurer producer subsidiary".split()
), OF_COMPANIES = frozenset("shares profits shareholders stock revenues earnings subsidiary".split())


@cython.final
cdef class Named:
    """`labels` has the names of the clusters that do not go by their usual one, and `table` the user's aliases."""

    cdef str text
    cdef const int32_t[:] starts, ends
    cdef object kept  # the bytes that the pointers read
    cdef const TokenNote* tokens
    cdef const Name* names
    cdef int32_t n_tokens, n_found
    cdef dict table
    cdef bytearray taken  # whether each token is in a name that has been counted
    cdef list spellings, locals, owners, uses

    def __cinit__(self, read, notes, rows, dict labels not None, dict table not None):
        self.text, self.starts, self.ends = read
        self.kept, self.table, self.n_tokens, self.n_found = notes, table, len(self.starts), notes.n_found
        cdef bytes content = rows.tobytes()
        cdef bytes tokens = notes.token_bytes, names = notes.name_bytes, borne = notes.row_bytes
        cdef const Row* row = rows_in(content, self.n_tokens)
        cdef int32_t number, first = 0, n_rows = len(content) // sizeof(Row), n_names = len(names) // sizeof(Name)
        if <size_t>len(tokens) != self.n_tokens * sizeof(TokenNote) or <size_t>len(borne) != n_rows * sizeof(RowNote):
            raise ValueError("There must be one note for each token and for each mention.")
        if not 0 <= self.n_found <= n_names:
            raise ValueError("A name is missing.")
        self.tokens, self.names = <const TokenNote*><const char*>tokens, <const Name*><const char*>names
        self.spellings = [self.spelled(&self.names[number]) for number in range(n_names)]
        self.taken, self.locals, self.owners, self.uses = bytearray(self.n_tokens), [], [], []
        for number in range(1, n_rows + 1):
            if number == n_rows or row[number].cluster != row[first].cluster:
                self.add_cluster(row + first, <const RowNote*><const char*>borne + first, number - first, labels)
                first = number
        for number in range(self.n_found):
            if self.is_free(number):
                self.use(self.new_local(self.spellings[number]), number, None)
        self.join_equals()
        self.join_short_names()

    cdef Spelling spelled(self, const Name* name):
        if not (0 <= name.start < name.end <= self.n_tokens and 0 <= name.noun_class < N_CLASSES):
            raise ValueError("A name is out of range.")
        cdef str written = self.text[self.starts[name.start]:self.ends[name.end - 1]]
        return spelling_of(written if name.end - name.start == 1 else " ".join(written.split()))

    cdef str word(self, int32_t token):
        return self.text[self.starts[token]:self.ends[token]].lower() if 0 <= token < self.n_tokens else ""

    cdef int first_names_sex(self, int32_t token) noexcept:
        return min(self.tokens[token].sex, <int>FEMALE) if token < self.n_tokens else 0

    cdef bint is_free(self, int32_t number) except -1:
        if number < 0 or (<Spelling>self.spellings[number]).is_empty:
            return False
        return not self.taken[self.names[number].start]

    cdef Local new_local(self, Spelling name):
        cdef Local local = Local.__new__(Local)
        local.is_fixed = name.folded in self.table
        local.name = spelling_of(self.table[name.folded]) if local.is_fixed else name
        local.aliases, local.office, local.region = [], "", ""
        self.locals.append(local)
        return local

    cdef int use(self, Local local, int32_t number, cluster) except -1:
        """Count a name, and what it and the words around it tell."""
        cdef const Name* name = &self.names[number]
        cdef Spelling spelling = self.spellings[number]
        cdef str before = self.word(name.start - 1), after = self.word(name.end)
        cdef int32_t token
        for token in range(name.start, name.end):
            self.taken[token] = True
        self.uses.append((local, cluster, name.start, name.end))
        local.aliases.append(spelling)
        local.n_mentions += cluster is None
        local.first = local.first if local.first else name
        local.is_whole |= not name.is_cut
        local.votes[name.noun_class] += 1
        if spelling.has_ending or name.noun_class != CLASS_PLACE and not self.tokens[name.start].sex and (
            before in COMPANIES or after in OF_COMPANIES and self.tokens[name.end].tag in (TAG_NN, TAG_NNS)
        ):
            local.hear_company()
        elif name.noun_class == CLASS_PERSON:
            local.office = local.office or spelling.office or HIGH_OFFICES.get(before.rstrip("."), "")
            local.sexes[spelling.sex] += CONTEXT
            if len(spelling.personal) > 1:
                local.sexes[self.first_names_sex(name.start + spelling.has_title)] += 1
            if spelling.has_title:
                local.hear(CLASS_PERSON)
        elif name.noun_class == CLASS_PLACE and after == "," and before not in (",", "and", "or"):
            local.region = local.region or self.region_after(number)
        return 0

    cdef str region_after(self, int32_t number):
        """Of "Paris, Texas", but not of a list of places."""
        cdef int32_t last = number
        while last + 1 < self.n_found and self.names[last + 1].noun_class == CLASS_PLACE and (
            self.names[last + 1].start == self.names[last].end + 1 and self.word(self.names[last].end) == ","
        ):
            last += 1
        cdef int32_t end = self.names[last].end
        if not 0 < last - number <= 3 or self.word(end + (self.word(end) == ",")) in ("and", "or"):
            return ""
        return "|".join([" ".join((<Spelling>name).words) for name in self.spellings[number + 1:last + 1]])

    cdef int add_cluster(self, const Row* rows, const RowNote* notes, int32_t size, dict labels) except -1:
        """A name that cannot be the cluster's own leaves it, and takes no other mention along."""
        cdef int32_t index, head
        cdef list written = [
            (<Spelling>self.spellings[notes[index].name]).text
            for index in range(size) if self.is_free(notes[index].name)
        ]
        cluster = rows.cluster
        name = written[0] if written else None
        if cluster in labels:
            name = labels[cluster]
        elif written.count(name) < len(written):
            name = usual_name(written)[0]
        if name is None:
            self.owners += [None] * size
            return 0
        if self.table and name.casefold() not in self.table:
            name = next((own for own in written if own.casefold() in self.table), name)
        cdef Local main = self.new_local(spelling_of(name)), owner
        for index in range(size):
            owner = main
            if self.is_free(notes[index].name):
                if not self.belongs(notes[index].name, main, rows.entity_type):
                    owner = self.new_local(self.spellings[notes[index].name])
                self.use(owner, notes[index].name, cluster)
            elif rows[index].form in (FORM_I, FORM_HE, FORM_SHE):
                main.hear(CLASS_PERSON)
                main.sexes[MALE if rows[index].form == FORM_HE else FEMALE] += rows[index].form != FORM_I
            elif rows[index].form == FORM_IT and main.is_person() and not main.contexts[<int>CLASS_PERSON]:
                main.hear_company()
            head = rows[index].head_token_end - 1
            if rows[index].kind == KIND_NOMINAL and self.word(head) in COMPANIES:
                owner.hear_company()
            elif rows[index].kind == KIND_NOMINAL and self.tokens[head].noun_class < N_CLASSES:
                owner.hear(self.tokens[head].noun_class)
            owner.n_mentions += 1
            self.owners.append(owner)
        return 0

    cdef bint belongs(self, int32_t number, Local main, int clusters_class) except -1:
        cdef Spelling name = self.spellings[number]
        cdef const Name* use = &self.names[number]
        if name.folded in self.table:
            return self.table[name.folded] == main.name.text
        if name is main.name or main.is_fixed or name.is_job or len(name.words) == 1 and self.is_one_of_many(use, name):
            return True
        return may_be_one(name, main.name, CLASS_PLACE if clusters_class == CLASS_PLACE else use.noun_class)

    cdef int join_equals(self) except -1:
        cdef dict bearers = {}
        cdef Local local, other
        cdef list others
        for local in self.locals:
            others = bearers.setdefault(local.name.core(local.is_person()), [])
            for other in others:
                if not are_apart(local, other):
                    if local.name.initials and not other.name.initials:
                        other.name = local.name
                    other.absorb(local)
                    break
            else:
                if len(others) < MOST_RIVALS:
                    others.append(local)
        self.locals = [local for local in self.locals if local.whole is None]
        return 0

    cdef int join_short_names(self) except -1:
        """A surname or a first name joins its one bearer here, and an acronym the name that it glosses."""
        cdef dict bearers = {}, starting = None
        cdef Local local, other
        cdef list rivals
        cdef int32_t end, token
        for local in self.locals:
            if local.is_person() and (len(local.name.personal) > 1 or local.name.has_title or local.is_fixed):
                for word in {local.name.personal[0], local.name.personal[-1], local.name.nickname}:
                    bearers.setdefault(word, []).append(local)
        for local in self.locals:
            if len(local.name.personal) == 1 and not local.is_fixed and local.is_person():
                rivals = bearers.get(local.name.personal[0], [])
                if len(rivals) == 1 + local.name.has_title and (local.name.office or not local.name.has_title):
                    other = rivals[rivals[0] is local and len(rivals) > 1]
                    if other is not local and other.whole is None and local.sex() + other.sex() != MALE + FEMALE:
                        if not local.name.office or other.office == local.name.office:
                            other.absorb(local)
        for local, _, _, end in self.uses:
            if self.word(end) == "(" or self.word(end) == "," and self.word(end + 1) == "or":
                starting = starting or {use[2]: use[0] for use in self.uses}
                for token in range(end + 1, end + 1 + LONGEST_GLOSS):
                    if token in starting:
                        gloss(local.last(), (<Local>starting[token]).last())
                        break
        self.locals = [local for local in self.locals if local.whole is None]
        return 0

    cdef bint is_one_of_many(self, const Name* name, Spelling spelling) except -1:
        """"The Council", "its Ministry of Health" and "Block B", but not "Apple" or "the Labour Party"."""
        cdef int before = self.tokens[name.start - 1].tag if name.start else 0
        if not self.tokens[name.start].is_common or spelling.has_ending or spelling.acronym:
            return False
        if name.end - name.start == 1:
            return before in (TAG_DT, TAG_JJ, TAG_VBN, TAG_POS, TAG_CD, TAG_PRP_POSSESSIVE)
        if len(spelling.words) == 2 and len(spelling.words[1]) == 1:
            return True
        return before in (TAG_POS, TAG_PRP_POSSESSIVE) and name.is_common and self.tokens[name.end - 1].is_common

    cdef bint is_in_marks(self, const Name* name) except -1:
        """As a title is, and not as the first word of a speech."""
        cdef int32_t after = name.end + (self.word(name.end) in (",", ".", "!", "?"))
        return self.word(name.start - 1) in ('"', "“", "‘") and self.word(after) in ('"', "”", "’")

    cdef int doubt(self, Local local, int noun_class) except -1:
        cdef const Name* name = local.first
        cdef Spelling spelling = local.name
        if local.is_fixed:
            return FIXED
        if spelling.is_job and (noun_class == CLASS_PERSON or len(spelling.words) > 1 or name == NULL):
            if name == NULL or len(spelling.personal) == 1 or not self.tokens[name.start].sex:  # "Ann Bishop"
                return PRIVATE
        if name != NULL and not local.is_whole:
            return PRIVATE if noun_class == CLASS_PERSON else PART
        if name != NULL and noun_class != CLASS_PERSON and self.is_one_of_many(name, spelling):
            return PART
        if len(spelling.core(noun_class == CLASS_PERSON)) > 1 or spelling.has_ending:
            return SURE
        if name != NULL and spelling.acronym:
            return SURE
        if name == NULL or self.is_in_marks(name):
            return PRIVATE
        if noun_class == CLASS_PERSON:
            return IN_OFFICE if local.office else FIRST_NAME if self.tokens[name.start].sex else ONE_NAME
        if name.is_common:
            return SURE if noun_class in (CLASS_PLACE, CLASS_ORGANISATION) else EVERYDAY
        return EVERYDAY if noun_class != CLASS_PLACE and self.tokens[name.end - 1].sex else SURE

    def entities(self):
        """The fields of fastcoref._answers.namesakes.Local for each. `occurrences` and `mentions` count these."""
        cdef list found = []
        cdef Local local
        cdef Spelling alias
        cdef int noun_class
        for local in self.locals:
            noun_class, local.number = local.noun_class(), -1
            if noun_class in (CLASS_DATE, CLASS_QUANTITY) or not local.n_mentions:
                continue
            local.number = len(found)
            found.append((
                key_of(local, noun_class, self.doubt(local, noun_class)), local.name.text, noun_class,
                local.votes[noun_class], local.is_attested(noun_class), local.n_mentions,
                tuple([alias.text for alias in local.aliases]), short_names(local, noun_class == CLASS_PERSON),
            ))
        return found

    def occurrences(self):
        """Each use of a name: its entity, its cluster and its tokens."""
        cdef Local local
        found = [(start, end, local.last().number, cluster) for local, cluster, start, end in self.uses]
        return [use for use in sorted(found, key=lambda use: use[0]) if use[2] >= 0]

    def mentions(self):
        """The entity of each row, or -1."""
        cdef Local local
        return [-1 if local is None else local.last().number for local in self.owners]
