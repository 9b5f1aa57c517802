"""Everything that decides what a run writes for a given input."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field, fields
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
    passages: int | None = None  # their size in words
    overlap: int = 0
    on_error: str = "skip"

    @classmethod
    def of_flags(cls, given: dict[str, Any], options: Options, load: dict[str, Any] | None = None) -> "Job":
        """By the names of `resolve`'s parameters."""
        rewriting = {name: given[name] for name in ("nominals", "spare", "persons") if given.get(name)}
        if given.get("min_confidence") is not None:
            rewriting["min_confidence"] = given["min_confidence"]
        own = {field.name: given[field.name] for field in fields(cls) if field.name in given}
        return cls(load or {}, options, rewriting=rewriting, **own)

    def __post_init__(self) -> None:
        if self.passages is not None:
            from fastcoref._answers.cutting import check_sizes  # NumPy would slow `--help`

            check_sizes(self.passages, self.overlap)
            if self.details:
                raise UsageError("--details describes whole documents; leave it out with --passages")
        elif self.overlap:
            raise UsageError("--overlap is for passages; add --passages")
        elif self.rewriting and not self.rewrite and self.output_format != _registry.TEXT.name:
            flag = min(self.rewriting).replace("_", "-")
            raise UsageError(f"--{flag} is for rewriting; add --rewrite or --to text")
        if self.output_format:
            self.require_room_in(_registry.format_named(self.output_format))

    @property
    def needs_records(self) -> bool:
        return self.rewrite or bool(self._record_flags())

    @property
    def adds_only_clusters(self) -> bool:
        """To a text that is read in the usual way."""
        reading = self.options.markup or self.options.unit or self.options.annotations
        return not (self.needs_records or reading) and self.syntax == "predicted"

    def _record_flags(self) -> list[str]:
        flags = {"--details": self.details, "--output-prefix": self.options.output_prefix}
        flags |= {"--passages": self.passages is not None, "--on-error return": self.on_error == "return"}
        return [flag for flag, is_given in flags.items() if is_given]

    def require_room_in(self, format: Format) -> None:
        if format is _registry.TEXT and not self._record_flags():
            return
        if self.needs_records and not format.holds_records:
            flag = next(iter(self._record_flags()), "--rewrite")
            raise UsageError(f"{flag} needs JSON Lines or a table; add --to jsonl")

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
