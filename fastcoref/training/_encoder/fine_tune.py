"""Adapts a stored encoder to further documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fastcoref._document import Document
from fastcoref._engine.model import Model
from fastcoref._engine.stages import run_stages
from fastcoref._reading.documents import read_document
from fastcoref._resolver import load
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.model_file import PathLike, write_model
from fastcoref._store.settings import read_settings
from fastcoref.errors import UsageError
from fastcoref.evaluation._examples import prepare
from fastcoref.training._calibration.tuning import conll_of
from fastcoref.training._corpora import fingerprint
from fastcoref.training._encoder.corpus import Corpus
from fastcoref.training._encoder.export import network_arrays
from fastcoref.training._encoder.finish import finished
from fastcoref.training._encoder.fit import ROW, Part, Schedule, Scheme, fit
from fastcoref.training._encoder.labels import gold_corpus, predicted
from fastcoref.training._encoder.linker import SIZES
from fastcoref.training._encoder.restore import restored
from fastcoref.training._encoder.stream import merged_forms
from fastcoref.training._encoder.vocabulary import Spelled
from fastcoref.training._loop import checkpoint_of, reporter

SCHEME = "own"
MOST_EPOCHS, LEAST_EPOCHS, USUAL_TOKENS = 6, 2, 10_000_000  # with more, it learns a corpus by heart
LEAST_STEPS = 40
GENERAL_SHARE = 0.3  # of the rows
LEAST_DEV_LINKS = 500  # with fewer, the starting model's confidences are the better guess


class Adaptation(NamedTuple):
    start: PathLike
    training: Sequence[Document]
    dev: Sequence[Document]
    general: Sequence[Document]
    singletons: bool
    epochs: int | None
    seed: int

    def run(self, output: PathLike, progress: Callable[[str], None]) -> dict[str, Any]:
        model = load(self.start)._model
        if model.reads_trees:
            raise UsageError(f"{self.start} is a sparse model. Fine-tune an encoder, such as ontogum or gum.")
        front_end, size = model.front_end, model.metadata["scorer"]
        before = conll_of(self.start, [prepare(document, front_end) for document in self.dev])
        progress(f"CoNLL F1 of {self.start} on dev: {100 * before:.1f}")

        parts, checkpoint = self._parts(model), checkpoint_of(Path(output))
        spelled = Spelled.of(merged_forms([part.corpus for part in parts])[0], front_end.lexicon)
        student, schedule = restored(size, {SCHEME: model.arrays}, spelled), self._schedule(parts, size)
        settings = [str(self.start), self.singletons, fingerprint([*self.training, *self.general])]
        schemes = {SCHEME: Scheme(self.singletons, quarters=4, density=0.35)}
        fit(student, parts, front_end.lexicon, schedule, checkpoint, reporter(progress), schemes, settings)

        progress(f"tuning on {len(self.dev)} dev documents")
        encoder = replace(
            read_settings(EncoderSettings, model.metadata["encoder"]), singletons=self.singletons
        )
        network = network_arrays(student, SCHEME, model.arrays["linker.speakers"])
        arrays, metadata = finished(network, size, encoder, front_end, self.dev, self.dev)
        if sum(len(cluster) - 1 for own in self.dev for cluster in own.clusters or ()) < LEAST_DEV_LINKS:
            fitted = (name for name in model.arrays if not name.startswith(("front.", "encoder.", "linker.")))
            arrays = dict(arrays) | {name: model.arrays[name] for name in fitted}
        metadata["training"] |= {
            "seed": self.seed,
            "documents": len(self.training),
            "tokens": schedule.tokens,
            "base_dev_conll": round(before, 4),
        }
        write_model(output, arrays, metadata)
        checkpoint.unlink(missing_ok=True)
        return metadata

    def _parts(self, model: Model) -> list[Part]:
        own = gold_corpus(SCHEME, self.training, model.front_end)
        docs = [doc for text in self.general if (doc := read_document(model.front_end, text)[0]).n_tokens]
        if not docs:
            return [Part(own, 1.0)]
        labels = [predicted(run_stages(model.scorer.read(doc), model.decoder)) for doc in docs]
        for doc in docs:
            model.front_end.parser.parse(doc)
        general = Corpus.of_docs(SCHEME, zip(docs, labels, strict=True))
        return [Part(own, 1 - GENERAL_SHARE), Part(general, GENERAL_SHARE)]

    def _schedule(self, parts: Sequence[Part], size: str) -> Schedule:
        n_tokens = len(parts[0].corpus.words)
        schedule = Schedule(0, SIZES[size].rate, seed=self.seed, compiled=False, muon=False)
        usual = min(MOST_EPOCHS * n_tokens, max(LEAST_EPOCHS * n_tokens, USUAL_TOKENS))
        wanted = self.epochs * n_tokens if self.epochs else max(usual, LEAST_STEPS * schedule.rows * ROW)
        return schedule._replace(tokens=round(wanted / parts[0].share))
