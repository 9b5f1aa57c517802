"""Download the public corpora into the layout that training and the benchmarks read."""

import argparse
import hashlib
import re
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rebuild_models import gum_files

import fastcoref

NOVELS = "11_alices|76_adventures|766_david|1342_pride|2489_moby"
TIMEOUT = 60  # seconds without an answer


class Corpus(NamedTuple):
    folder: str
    repository: str
    revision: str
    wanted: str  # of a file's path in the repository. Its groups, joined, are its path in the folder.
    digest: str


CORPORA = [
    Corpus(
        "gum",
        "amir-zeldes/gum",
        "72ce5ac1",
        r"((?:dep|const|coref/gum/conll|coref/ontogum/conllu?)/GUM_\w+\.\w+|splits\.md|LICENSE\.txt)",
        "c94fb524fba6f6d87c84e2341425df6e83df06d79be40d4c280289bef3848c72",
    ),
    Corpus(
        "litbank/splits",
        "dbamman/lrec2020-coref",
        "a0989939aa00d490555c0e969afe4f2d5c9eacb5",
        r"data/litbank_tenfold_splits/0/((?:train|dev)\.ids)",
        "e14c9eb27febfe560654725900c441122f13574b3fa75d5ccf93fe702c728c11",
    ),
    Corpus(
        "litbank",
        "dbamman/litbank",
        "3e50db0f",
        r"((?:coref/conll|coref/tsv|entities/tsv)/[^/]+)|(quotations/)tsv/([^/]+\.ann)"
        rf"|(original/(?:{NOVELS})\w+\.txt)",
        "45622198911ed338a064a39ab309282fac4a860d863f436f39c6be6df719f5f1",
    ),
    Corpus(
        "ewt",
        "UniversalDependencies/UD_English-EWT",
        "15d613d8",
        r"(en_ewt-ud-\w+\.conllu|LICENSE\.txt)",
        "f1739a5fb54df8bd616fecfe85fffb09198f81a3a92ed52872928265001f3072",
    ),
    Corpus(
        "gap",
        "google-research-datasets/gap-coreference",
        "83135f26025cdd705c04f77e940d0c9201116b80",
        r"(gap-(?:development|validation)\.tsv)",
        "af4bb158e61544d9a166295908e26f04366b4668e01a7049179ef11eec7f7c20",
    ),
    Corpus(
        "winobias",
        "uclanlp/corefBias",
        "master",  # so only the digest pins it
        r"WinoBias/wino/data/conll_format/(dev_type[12]_\w+\.v4_auto_conll)",
        "ae07f48cd1eac093d9e7eab8b6277cd26b56e63a1aaf862b2268bdc37945a31c",
    ),
]


def digest_of(folder: Path, names: Sequence[str]) -> str:
    """Of the files and not of their archive, whose bytes a server may change."""
    lines = (f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()} {name}\n" for name in sorted(names))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def is_held_back(name: str, data: Path) -> bool:
    """LitBank's test books are not used."""
    if "_brat." not in name:
        return False
    return not any(Path(name).stem in own.read_text() for own in (data / "litbank" / "splits").glob("*.ids"))


def unpack(address: str, corpus: Corpus, data: Path, scratch: Path) -> list[str]:
    names = []
    with (
        urllib.request.urlopen(address, timeout=TIMEOUT) as answer,
        tarfile.open(fileobj=answer, mode="r|gz") as archive,
    ):
        for member in archive:
            found = re.fullmatch(corpus.wanted, member.name.partition("/")[2])
            name = "".join(filter(None, found.groups())) if found and member.isfile() else ""
            if name and not is_held_back(name, data):
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(archive.extractfile(member).read())
                names.append(name)
    return names


def download(corpus: Corpus, server: str, data: Path) -> None:
    """Nothing reaches the corpus's folder before all of it is checked."""
    address = f"{server}/{corpus.repository}/archive/{corpus.revision}.tar.gz"
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        try:
            names = unpack(address, corpus, data, Path(scratch))
        except (OSError, EOFError, tarfile.TarError) as error:
            sys.exit(f"Cannot download {address}: {error}. Try again, or name a mirror with --server.")
        if digest_of(Path(scratch), names) != corpus.digest:
            sys.exit(
                f"The files of {address} are not the pinned ones, so none was kept. Try another --server."
            )
        for name in names:
            (data / corpus.folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).replace(data / corpus.folder / name)


def as_raw_text(document: fastcoref.Document) -> fastcoref.Document:
    text, places = document._written(flatten=True)
    clusters, taken = [], set()
    for cluster in document.clusters:  # a span of two entities stays with the first
        clusters.append(sorted((places[a][0], places[b - 1][1]) for a, b in {*cluster} - taken))
        taken.update(cluster)
    return fastcoref.Document(text, id=document.id, clusters=sorted(own for own in clusters if len(own) > 1))


def write_benchmark(data: Path, folder: Path) -> None:
    """OntoGUM as raw text, with its sentences joined by one space."""
    folder.mkdir(exist_ok=True)
    for split in ("dev", "test"):
        documents = (own for path in gum_files(data, split, "ontogum") for own in fastcoref.read(path))
        fastcoref.write(map(as_raw_text, documents), folder / f"ontogum-{split}.jsonl")


def main(corpora: Sequence[Corpus] = CORPORA) -> None:
    names = sorted({corpus.folder.partition("/")[0] for corpus in corpora})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--only", action="append", choices=names)
    parser.add_argument("--server", default="https://github.com", help="or a mirror of its archives")
    arguments = parser.parse_args()
    arguments.data.mkdir(parents=True, exist_ok=True)
    for corpus in corpora:
        if corpus.folder.partition("/")[0] in (arguments.only or names):
            print(f"{corpus.folder}: {corpus.repository} at {corpus.revision}", file=sys.stderr)
            download(corpus, arguments.server.rstrip("/"), arguments.data)
            if corpus.folder == "gum":
                write_benchmark(arguments.data, arguments.data / "benchmark")


if __name__ == "__main__":
    main()
