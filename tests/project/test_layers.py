"""Each layer imports only from those before it, and no modules import each other in a circle."""

import ast
import re
from graphlib import CycleError, TopologicalSorter

import pytest
from support.manual import ROOT

# As in docs/architecture.md. Those in one string are side by side, and do not import each other.
KERNELS = [
    "base",
    "linear neural markup",
    "text",
    "marks",
    "mentions",
    "sparse encoder",
    "rules",
    "ilp clusters copa",
    "driver answers",
]
PACKAGES = [
    *("errors _version", "_document", "_util", "_core", "_layout", "_explanation"),
    *(
        "_store",
        "_reading",
        "_engine",
        "_mentions",
        "_quotations _splits _rewriting _renaming",
        "_passages",
        "_answers",
        "_view formats",
        "_resolution",
        "_resolver",
    ),
    *("evaluation", "corpus", "training", "integrations service", "cli", "__main__"),
]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def python_imports():
    """Also those inside functions, and those for the type checker."""
    paths = {
        module_name(path): path for path in ROOT.glob("fastcoref/**/*.py*") if path.suffix in (".py", ".pyi")
    }
    graph = {}
    for name, path in paths.items():
        package, wanted = name if path.stem == "__init__" else name.rpartition(".")[0], set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                wanted |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                above = [package.rsplit(".", node.level - 1)[0]] if node.level else []
                base = ".".join([*above, *filter(None, [node.module])])
                wanted |= {own if (own := f"{base}.{alias.name}") in paths else base for alias in node.names}
        graph[name] = wanted & paths.keys()
    return graph


def kernel_imports():
    graph = {}
    for path in ROOT.glob("csrc/*/*.p*"):
        found = re.findall(
            r"^from \.(?:\.(\w+)\.)?(\w+) cimport", path.read_text(encoding="utf-8"), re.MULTILINE
        )
        wanted = {f"csrc.{folder or path.parent.name}.{module}.pxd" for folder, module in found}
        graph[module_name(path) + path.suffix] = wanted
    return graph


def breaches(graph, layers):
    ranks = {name: rank for rank, names in enumerate(layers) for name in names.split()}

    def layer(module):
        # The top of the package gathers the public names, so only the command may use it.
        return (*module.split("."), "cli")[1]

    return [
        (module, other)
        for module, others in graph.items()
        for other in others
        if layer(module) != layer(other) and ranks[layer(module)] <= ranks[layer(other)]
    ]


@pytest.mark.parametrize(("imports", "layers"), [(python_imports, PACKAGES), (kernel_imports, KERNELS)])
def test_imports_point_one_way(imports, layers):
    graph = imports()
    assert sum(map(len, graph.values())) > 200
    assert breaches(graph, layers) == []
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail(f"a circle of imports: {error.args[1]}")


def test_a_breach_is_noticed():
    graph = {"a.low.x": {"a.high.y", "a.beside.z"}, "a.high.y": {"a.low.x"}}
    assert sorted(breaches(graph, ["low beside", "high"])) == [
        ("a.low.x", "a.beside.z"),
        ("a.low.x", "a.high.y"),
    ]
