"""Networks of seeded weights, with widths that no shipped model has."""

import numpy as np

from fastcoref._util.arrays import prefixed, section
from fastcoref.training._quantised import quantised_layer

WORD, STATE, EDGE, MENTION, KEY, PAIR, HIDDEN = 48, 256, 96, 80, 48, 16, 1536
WINDOW, CORE, N_HEADS, N_BLOCKS = 80, 56, 4, 2


class Drawn(dict):
    def __init__(self):
        self.random = np.random.default_rng(0)

    def layer(self, name, depth, width, gain=1.0):
        matrix, bias = (
            self.random.normal(0, gain / depth**0.5, (depth, width)),
            self.random.normal(0, 0.1, width),
        )
        self.update(prefixed(name, quantised_layer(matrix, bias, 512, groups=4)))

    def integers(self, name, shape, least, most, dtype=np.int16):
        self[name] = self.random.integers(least, most, shape).astype(dtype)

    def norm(self, name):
        """Gains near 1, and bytes that reach 3 to 5."""
        self.integers(name, (4, STATE), [[3000], [-99], [-99], [1600]], [[5000], [99], [99], [2700]])

    def lstm(self):
        for number in range(4):
            self.layer(f"encoder.lstm{number}", (WORD if number < 2 else STATE) + STATE // 2, 2 * STATE, 2)

    def transformer(self):
        self["encoder.core"] = np.array([CORE], np.int32)
        self.integers("encoder.places", (WINDOW, STATE), -200, 200)
        self.layer("encoder.widen", WORD, STATE)
        self.norm("encoder.norm")
        for name in (f"encoder.block{number}" for number in range(N_BLOCKS)):
            for part, gain in (("query", 16), ("key", 8), ("value", 8), ("mix", 6)):
                self.layer(f"{name}.{part}", STATE, STATE, gain)
            self.integers(f"{name}.sharpness", N_HEADS, 4000, 12000, np.int32)
            self.layer(f"{name}.up", STATE, HIDDEN, 5)
            self.integers(f"{name}.gelu", HIDDEN, 3000, 6000)
            self.layer(f"{name}.down", HIDDEN, STATE, 3)
            # So that a hidden layer of zeros, whose bytes are 16, adds nothing.
            self[f"{name}.down.bias"] += 112 * self[f"{name}.down.weights"].sum(axis=0, dtype=np.int32)
            self.norm(f"{name}.first")
            self.norm(f"{name}.second")

    def linker(self):
        shapes = {"head": (STATE, EDGE), "edge_query": (STATE, 2 * EDGE), "edge_key": (STATE, 2 * EDGE)}
        shapes |= {
            "mention": (2 * STATE + 3 * WORD, MENTION),
            "query": (MENTION, KEY + 4),
            "key": (MENTION, KEY + 1),
        }
        shapes |= {"round1.gate": (2 * MENTION, MENTION)}
        for name in ("round0", "round1"):
            shapes |= {f"{name}.sides": (MENTION, 2 * PAIR), f"{name}.product": (MENTION, PAIR)}
            self.integers(f"linker.{name}.facts", (65, PAIR), -200, 200)
        for name, shape in shapes.items():
            self.layer(f"linker.{name}", *shape)
        for name, width in (("head", EDGE), ("round0", PAIR), ("round1", PAIR)):
            self.integers(f"linker.{name}.out", width, -900, 900)
            self.integers(f"linker.{name}.out_bias", 1, -900, 0)
        self.integers("linker.edge_offsets", (72, EDGE), -500, 500)
        self.integers("linker.edge_outs", (2, EDGE), -900, 900)
        self["linker.shortlist"] = np.array([11, 100], np.int32)


def with_random_network(model, kind):
    """A model's arrays, with a "transformer" or an "lstm" in place of its network."""
    own, encoder = Drawn(), section(model, "encoder")
    own.update((name, array) for name, array in model.items() if not name.startswith("encoder.lstm"))
    own.integers("encoder.table", (len(encoder["table"]), WORD), -40, 40, np.int8)
    own.integers("encoder.facts", (len(encoder["facts"]), WORD), -99, 99)
    for name in ("tags", "types", "relations"):
        own.layer(f"encoder.{name}", STATE, len(encoder[f"{name}.bias"]))
    getattr(own, kind)()
    own.linker()
    return dict(own)
