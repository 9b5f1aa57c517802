"""Everything that decides what a run writes for a given input."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from fastcoref._version import __version__
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver


@dataclass(frozen=True)
class Job:
    """It travels to the workers, and every field feeds the fingerprint by which a run resumes."""

    load: dict[str, Any] = field(default_factory=dict)  # the keywords of `fastcoref.load`
    options: Options = field(default_factory=lambda: Options(annotations=False))
    syntax: str = "predicted"
    input_format: str | None = None
    output_format: str | None = None
    details: bool = False
    rewrite: bool = False  # add "resolved_text" to each record
    rewriting: dict[str, Any] = field(default_factory=dict)  # the keywords of `Resolution.rewrite`

    def __post_init__(self) -> None:
        if self.rewriting and not self.rewrite and self.output_format != _registry.TEXT.name:
            raise UsageError("--min-confidence and --nominals are for rewriting; add --rewrite or --to text")
        if self.output_format:
            self.require_room_in(_registry.format_named(self.output_format))

    @property
    def needs_records(self) -> bool:
        return self.details or self.rewrite or bool(self.options.output_prefix)

    def require_room_in(self, format: Format) -> None:
        if format is _registry.TEXT and not (self.details or self.options.output_prefix):
            return
        if self.needs_records and not format.holds_records:
            raise UsageError(
                "--details, --rewrite and --output-prefix need JSON Lines or a table; add --to jsonl"
            )

    def format_to_read(self, path: str) -> Format | None:
        return _registry.format_named(self.input_format) if self.input_format else None

    def format_to_write(self, output: str, origin: Format, origin_path: str) -> Format:
        if self.output_format:
            return _registry.format_named(self.output_format)
        if _registry.format_of_ending(output) is _registry.TEXT:
            if self.rewrite:
                self.require_room_in(_registry.TEXT)
                return _registry.TEXT
            output = ""
        format = _registry.output_format(output, origin, origin_path)
        self.require_room_in(format)
        return format

    def load_resolver(self) -> "Resolver":
        from fastcoref._resolver import load  # NumPy would slow `--help`

        return load(**self.load)

    def fingerprint(self, resolver: "Resolver") -> str:
        """It follows the model's content, so a model that is trained anew counts as another."""
        from fastcoref._store.model_file import model_path  # NumPy would slow `--help`

        info = resolver.info
        # A model holds the checksums of its other files. A gazetteer may be too large to read for this.
        contents: dict[str, object] = {"model": _digest(model_path(info["model"]).read_bytes())}
        if info["gazetteer"] is not None:
            status = os.stat(info["gazetteer"])
            contents["gazetteer"] = [info["gazetteer"], status.st_size, status.st_mtime_ns]
        settings = asdict(self) | {"load": self.load | contents, "version": __version__}
        return _digest(json.dumps(settings, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
