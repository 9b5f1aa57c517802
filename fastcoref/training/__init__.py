"""From annotated corpora to a model."""

from typing import TYPE_CHECKING

__all__ = ["train"]

if TYPE_CHECKING:
    from fastcoref.training._train import train
else:

    def __getattr__(name: str) -> object:
        if name != "train":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fastcoref.training._train import train  # Numba is slow to import

        return train
