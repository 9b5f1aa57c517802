"""Takes a group of documents through every stage of an encoder, without the GIL."""
cimport cython

from ..base.log_odds cimport ONE
from ..clusters.confidence cimport Verdicts
from ..clusters.joining cimport join, weigh
from ..clusters.output cimport list_rows, row_array
from ..encoder.states cimport States, encode_together
from ..ilp.reduce cimport tidy
from ..text.signs cimport is_plain


@cython.final
cdef class Driver:
    """Read-only once built, so threads can share it. `decoding` has the fields of that struct."""

    def __cinit__(self, front_end, scorer, Decoding decoding, Calibrator calibrator not None):
        self.tokenizer, self.lexicon, self.splitter = front_end.tokenizer, front_end.lexicon, front_end.splitter
        self.encoder, self.spans, self.links, self.rules = scorer.encoder, scorer.spans, scorer.links, scorer.rules
        self.titles, self.decoding, self.calibrator = front_end.titles, decoding, calibrator
        self.ranking = Ranking(decoding.cluster_offset)

    def begin_text(self, str text not None):
        """Its pass, or None if it is not plain."""
        cdef Doc doc = Doc(text)
        return Pass(self, doc, False) if is_plain(doc) else None

    def begin(self, Doc doc not None):
        """For a document that has its sentences."""
        return Pass(self, doc, True)

    def run(self, passes):
        cdef list held = list(passes)
        cdef vector[void*] group
        cdef Pass own
        for own in held:
            if own is None or own.driver is not self or own.notebook is not None:
                raise ValueError("A pass runs once, and with the driver that began it.")
            own.notebook = Notebook(own.doc, self.titles)
            group.push_back(<void*>own)
        with nogil:
            self.drive(group)

    cdef int drive(self, vector[void*]& passes) except -1 nogil:
        cdef vector[void*] states
        cdef size_t number
        for number in range(passes.size()):
            (<Pass>passes[number]).is_finished = False
            start(self, <Pass>passes[number])
            states.push_back(<void*>(<Pass>passes[number]).heads.states)
        encode_together(self.encoder, states)
        for number in range(passes.size()):
            (<Pass>passes[number]).run()
        return 0


cdef int start(Driver driver, Pass own) except -1 nogil:
    """The pass may have served another text."""
    own.heads.states.is_encoded = False
    own.heads.scores.clear()
    own.heads.heads.clear()
    if not own.has_sentences:
        driver.tokenizer.fill(own.doc)
        driver.lexicon.fill(own.doc)
        driver.splitter.fill(own.doc)
    return 0


@cython.final
cdef class Pass(Stages):
    """One document in the driver. It is left unfinished if its program needs CBC."""

    def __cinit__(self, Driver driver not None, Doc doc not None, bint has_sentences):
        self.driver, self.doc, self.has_sentences = driver, doc, has_sentences
        self.heads = TokenHeads(States(driver.encoder, doc), driver.spans)
        self.ruling, self.candidates = Ruling(driver.rules, self.heads), TokenCandidates(self.heads)
        self.search, self.described = Search.__new__(Search), Described(self.candidates)

    cdef int score(self) except -1 nogil:
        self.ruling.add_candidates()
        return self.driver.links.fill(self.candidates, &self.scores)

    cdef int apply_rules(self) except -1 nogil:
        cdef vector[int32_t] ruled
        ruled.copy_from(self.scores.of_links)
        self.ruling.adjust(self.candidates, self.links(), ruled.data())
        self.scores.of_links.swap(ruled)
        return 0

    cdef int link(self) except -1 nogil:
        cdef Decoding own = self.driver.decoding
        cdef Links program = self.links()
        cdef vector[int32_t] of_heads, of_links
        weigh(self.scores.of_heads.data(), self.candidates.count, own.head_offset, own.head_scale, of_heads)
        weigh(program.scores, self.scores.of_links.size(), own.link_offset, ONE, of_links)
        program.scores = of_links.data()
        self.search.pose(of_heads.data(), self.candidates.count, program)
        self.search.solve(own.nodes_per_candidate)
        tidy(self.search.program, self.search.kept)
        return join(
            self.candidates, self.links(), self.search.kept.data(), True, own.singletons, self.driver.ranking,
            &self.joined,
        )

    cdef int describe(self) except -1 nogil:
        return self.candidates.show(self.described)

    cdef int calibrate(self) except -1 nogil:
        cdef Verdicts verdicts = Verdicts(
            self.candidates.count, self.candidates.traits.data(), self.described.appearances.data(), self.links(),
            self.scores.of_heads.data(), self.joined.clusters.data(), self.joined.antecedents.data(),
            self.joined.reasons.data(), self.joined.odds.data(),
        )
        return self.driver.calibrator.fill(&verdicts, self.confidences)

    cdef int list_mentions(self) except -1 nogil:
        list_rows(
            self.described, self.joined.clusters.data(), self.joined.antecedents.data(), self.joined.reasons.data(),
            self.confidences.data(), self.driver.decoding.singletons, self.rows,
        )
        if self.notebook is not None:
            self.notebook.take(
                self.described, self.links(), self.scores.of_heads.data(), self.rows.data(), self.rows.size()
            )
        self.is_finished = self.search.unproven.empty()
        return 0

    def outcome(self):
        """The rows of a finished pass, and the fields of its notes."""
        if not self.is_finished or self.notebook is None:
            raise ValueError("The pass is not finished.")
        return row_array(self.rows), self.notebook.fields()
