"""Parts the training documents into folds, for the stages that learn from errors on unseen text."""

from collections.abc import Iterator, Sequence

from fastcoref.evaluation._examples import Example

N_FOLDS = 4


def folds_of(examples: Sequence[Example]) -> Iterator[tuple[list[int], list[int]]]:
    """The numbers inside each fold, and those to learn from. A lone document has only itself."""
    folds = [example.origin % N_FOLDS for example in examples]
    for fold in sorted(set(folds)):
        inside = [number for number, own in enumerate(folds) if own == fold]
        yield inside, [number for number, own in enumerate(folds) if own != fold] or inside
