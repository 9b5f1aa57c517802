"""From annotated corpora to a teacher's file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fastcoref._document import Document
from fastcoref._engine.decoding import Joining
from fastcoref._engine.encoder import encoder_joining
from fastcoref._engine.model import Model
from fastcoref._engine.scoring import ScoredOnce
from fastcoref._resolver import load
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._store.model_file import PathLike
from fastcoref.evaluation._examples import prepare
from fastcoref.training._calibration.tuning import Tuner
from fastcoref.training._corpora import fingerprint
from fastcoref.training._encoder.corpus import LABEL_FIELDS
from fastcoref.training._encoder.finish import START
from fastcoref.training._encoder.labels import annotated
from fastcoref.training._encoder.linker import NEVER
from fastcoref.training._encoder.losses import link_loss
from fastcoref.training._encoder.stream import Words, words_of
from fastcoref.training._loop import Group, Loop, best_device, checkpoint_of, memory_errors, reporter
from fastcoref.training._teacher.base import Window
from fastcoref.training._teacher.network import Taught, Teacher
from fastcoref.training._teacher.scorer import STRETCH, TeacherScorer, opinion_of, stretches

LINKER_EPOCHS = 3  # on the base's own states, which is nearly free. The adapters then have a linker to serve.
LINKER_RATE, ADAPTER_RATE, WEIGHT_DECAY, LARGEST_GRADIENT = 5e-4, 7e-4, 0.01, 1.0
SAMPLED_STRETCHES = 8  # for the states' mean and spread


@dataclass
class _Stretch:
    windows: list[Window]
    words: Words
    labels: Tensor
    lower: dict[int, Any] = field(default_factory=dict)
    unadapted: Tensor | None = None


def describing_encoder() -> Model:
    return load("gum")._model


def joining_for(teacher: Teacher) -> Joining:
    return encoder_joining(EncoderSettings(teacher.singletons))


def _stretches(teacher: Teacher, documents: Sequence[Document], encoder: Model) -> list[_Stretch]:
    found, device = [], teacher.centre.device
    for document in documents:
        doc, labels = annotated(document, encoder.front_end)
        words = words_of(doc, encoder.front_end.lexicon, device)
        fields = torch.tensor(labels.view(np.int16), device=device).long().view(-1, len(LABEL_FIELDS))
        found += [
            _Stretch(
                teacher.base.windows(doc, place), Words(*(own[:, place] for own in words)), fields[place]
            )
            for place in stretches(doc, 2 * STRETCH)
        ]
    return found


def _fit(
    teacher: Teacher, examples: list[_Stretch], epochs: int, seed: int, loop: Callable[..., Loop]
) -> None:
    n_frozen_steps = LINKER_EPOCHS * len(examples)
    usual_length = np.mean([len(example.labels) for example in examples])
    with torch.no_grad():
        sample = examples[:: max(1, len(examples) // SAMPLED_STRETCHES)]
        states = torch.cat([teacher.base(example.windows, example.lower) for example in sample])
        teacher.centre.copy_(states.mean(0))
        teacher.spread.copy_(2 * states.std(0, correction=0) + 1e-3)

    def loss_at(step: int) -> Tensor:
        epoch, number = divmod(step, len(examples))
        example = examples[np.random.default_rng([seed, epoch]).permutation(len(examples))[number]]
        states = example.unadapted
        if step >= n_frozen_steps or states is None:
            with torch.set_grad_enabled(step >= n_frozen_steps):
                states = teacher.base(example.windows, example.lower)
            example.unadapted = states if step < n_frozen_steps and states.is_cpu else None
        words = example.words._replace(speaker=example.words.speaker * (torch.rand(()) < 0.5))
        links = teacher(states, words, example.labels[:, 0] >= 0, NEVER)
        return link_loss(links, words, example.labels[None], teacher.singletons) / usual_length

    n_steps = n_frozen_steps + epochs * len(examples)
    adapters = [weights for weights in teacher.base.parameters() if weights.requires_grad]
    groups = [
        Group([*teacher.word.parameters(), *teacher.linker.parameters()], LINKER_RATE, WEIGHT_DECAY),
        Group(adapters, ADAPTER_RATE, WEIGHT_DECAY, first_step=n_frozen_steps),
    ]
    teacher.train()
    loop(n_steps=n_steps).run(groups, loss_at)
    teacher.eval()


@memory_errors()
def teach(
    training: Sequence[Document],
    dev: Sequence[Document],
    output: PathLike,
    *,
    base: str,
    singletons: bool,
    epochs: int,
    seed: int,
    progress: Callable[[str], None],
) -> float:
    """It returns the CoNLL F1 on dev."""
    torch.manual_seed(seed)
    teacher, encoder = Teacher(base, singletons).to(best_device()), describing_encoder()
    examples, checkpoint = _stretches(teacher, training, encoder), checkpoint_of(Path(output))
    progress(f"teaching {base} {len(training)} documents, on the {teacher.centre.device.type.upper()}")
    run = [teacher.base.name, singletons, epochs, fingerprint(training)]
    loop = partial(Loop, checkpoint, run, seed, LARGEST_GRADIENT, reporter(progress))
    _fit(teacher, examples, epochs, seed, loop)

    progress(f"tuning on {len(dev)} dev documents")
    scorer = TeacherScorer(partial(opinion_of, teacher, encoder.front_end.lexicon), encoder.scorer)
    prepared, readings = [prepare(document, encoder.front_end) for document in dev], []
    for example in prepared:
        heads = (reading := scorer.read(example.analysis.doc)).heads()
        readings.append(ScoredOnce(reading, heads, reading.score(heads)))
    tuner = Tuner(prepared, readings, joining_for(teacher))
    decoding = tuner.tune("joint", START)
    Taught(teacher, decoding).save(output, merit := tuner.merit("joint", decoding))
    checkpoint.unlink(missing_ok=True)
    return merit
