"""Fuzz targets. Each is a module with `seeds()`, and a `check(data)` that raises when it finds a fault."""

TARGETS = ("text", "markup", "answers", "readers", "model", "model_header", "gazetteer")
