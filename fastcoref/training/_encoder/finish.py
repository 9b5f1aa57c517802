"""From a student's rounded arrays to a whole model for one scheme: its offsets, and its confidences."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fastcoref._core.clusters.confidence import Calibrator
from fastcoref._document import Document
from fastcoref._engine.encoder import ALL_RULES, EncoderScorer, encoder_joining
from fastcoref._engine.model import ENCODER_METHODS
from fastcoref._engine.scoring import ScoredOnce
from fastcoref._reading.front_end import FrontEnd
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.migrations import ENCODER_MIN_CONFIDENCE, Content, rewriting_at
from fastcoref._store.settings import Decoding
from fastcoref._util.arrays import Arrays, prefixed
from fastcoref._version import __version__
from fastcoref.evaluation._examples import Example, prepare
from fastcoref.training._calibration.confidence import train_calibrator
from fastcoref.training._calibration.replacements import judged, train_replacements
from fastcoref.training._calibration.tuning import Tuner

START = Decoding(head_scale=0.1, link_offset=1.0, cluster_offset=0.5)
# g's scale stays. Dev's long documents barely tell its values apart, and a large one costs short texts links.
TUNED = {"joint": ("cluster_offset", "link_offset", "head_offset")}


def tuner_for(
    scorer: EncoderScorer,
    settings: EncoderSettings,
    examples: Sequence[Example],
    *,
    gold_mentions: bool = False,
) -> Tuner:
    readings = []
    for example in examples:
        reading = scorer.read(example.analysis.doc)
        heads = reading.heads().replaced_by(example.extents()) if gold_mentions else reading.heads()
        readings.append(ScoredOnce(reading, heads, reading.score(heads)))
    return Tuner(examples, readings, encoder_joining(settings))


def finished(
    network: Arrays,
    size: str,
    settings: EncoderSettings,
    front_end: FrontEnd,
    dev: Sequence[Document],
    unseen: Sequence[Document],
) -> Content:
    """The offsets are tuned on `dev`, and the confidences on `unseen`, which the network did not read."""
    arrays, scorer = (
        prefixed("front", front_end.arrays) | dict(network),
        EncoderScorer.of(network, settings, front_end),
    )
    dev_examples, others = ([prepare(document, front_end) for document in part] for part in (dev, unseen))
    on_dev, on_unseen = tuner_for(scorer, settings, dev_examples), tuner_for(scorer, settings, others)
    decodings = {method: on_dev.tune(method, START, TUNED.get(method)) for method in ENCODER_METHODS}
    decodings["gold"] = tuner_for(scorer, settings, dev_examples, gold_mentions=True).tune("gold", START)
    decoders = {method: on_unseen.decoder(method, decodings[method]) for method in ENCODER_METHODS}
    for method, decoder in decoders.items():
        arrays[f"{method}.confidence"] = train_calibrator(on_unseen.outputs(decoder), seed=0)
    calibrator = Calibrator(arrays, "joint.confidence")
    arrays["replacements"] = arrays["follow_ups"] = train_replacements(
        map(judged, on_unseen.outputs(decoders["joint"], calibrator))
    )

    scores = {method: round(on_dev.merit(method, decodings[method]), 4) for method in ENCODER_METHODS}
    metadata: dict[str, Any] = {"scorer": size, "encoder": asdict(settings), "rules": ALL_RULES}
    metadata["rewriting"] = rewriting_at(ENCODER_MIN_CONFIDENCE)
    metadata |= {name: asdict(decoding) for name, decoding in decodings.items()}
    return arrays, metadata | {"training": {"version": __version__, "dev_conll": scores}}
