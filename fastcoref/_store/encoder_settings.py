"""What an encoder stores besides its arrays."""

from dataclasses import dataclass

SIZES = ("medium", "small", "large")
# The entity types that the network tells apart, in the order of its outputs.
GUM_TYPES = (
    *("person", "place", "organization", "object", "event"),
    *("time", "substance", "animal", "plant", "abstract"),
)


@dataclass(frozen=True)
class EncoderSettings:
    """The two least scores trade a little accuracy for speed."""

    singletons: bool = False
    least_head_score: float = -2.0  # a token of higher g is a candidate
    least_link_score: float = -3.0  # a link whose first score is lower is not shortlisted
