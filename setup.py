"""Builds each Cython file in csrc/ into a module of the package fastcoref._core."""

import os
import shutil
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCES = Path("csrc")
N_CORES = os.cpu_count() or 1
CHECKED = os.environ.get("FASTCOREF_CHECKED") == "1"  # bounds checks and the sanitizers
BUILD = Path("build", "checked") if CHECKED else Path("build")
STAGING = BUILD / "cython"
SANITIZER = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"] if CHECKED else []
# Cython's own support code is compiled once, into this module, and not into every kernel.
SUPPORT = "fastcoref._core._support"


def stage_sources() -> Path:
    """Mirror csrc/ as a package, since Cython resolves `cimport` by folder name."""
    package = STAGING / "fastcoref" / "_core"
    for source in SOURCES.glob("*/*"):
        copy = package / source.relative_to(SOURCES)
        if not copy.exists() or copy.read_bytes() != source.read_bytes():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
    for folder in (package.parent, package, *filter(Path.is_dir, package.iterdir())):
        (folder / "__init__.py").touch()
    return package


def compiler_flags() -> list[str]:
    if sys.platform == "win32":
        return ["/O2", "/std:c++17"]
    # Fused multiply-adds would let results differ between processors.
    flags = ["-std=c++17", "-ffp-contract=off"]
    checks = ["-O1", "-g1", "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS", *SANITIZER]
    return flags + (checks if CHECKED else ["-O3", "-g0"])


def extensions() -> list[Extension]:
    package = stage_sources()
    modules = [
        Extension(
            f"fastcoref._core.{source.parent.name}.{source.stem}",
            [(package / source.relative_to(SOURCES)).as_posix()],
            include_dirs=[package.as_posix()],
            language="c++",
            extra_compile_args=compiler_flags(),
            extra_link_args=SANITIZER,
            depends=[header.as_posix() for header in sorted(package.glob("*/*.h"))],
        )
        for source in sorted(SOURCES.glob("*/*.pyx"))
    ]
    support = Extension(SUPPORT, [(package / "_support.c").as_posix()])
    directives = {
        "language_level": 3,
        "boundscheck": CHECKED,
        "initializedcheck": CHECKED,
        "show_performance_hints": not CHECKED,  # they all advise against bounds checks
        "wraparound": False,
        "cdivision": True,
        "auto_pickle": False,
        "binding": False,
    }
    return cythonize(
        [*modules, support],
        include_path=[str(STAGING)],
        compiler_directives=directives,
        shared_utility_qualified_name=SUPPORT,
        nthreads=N_CORES if sys.platform == "linux" else 0,  # elsewhere workers would run this file again
    )


class BuildKernels(build_ext):
    def run(self) -> None:
        # Being newer than their sources, checked kernels would survive the next normal build.
        if CHECKED and self.inplace:
            sys.exit("A checked build in place would replace the normal kernels. Run .ci/build-checked.")
        super().run()


if __name__ == "__main__":
    # An sdist holds csrc/ as it is, so making one need not wait for Cython.
    builds = not {"egg_info", "sdist"} & set(sys.argv[1:2])
    setup(
        ext_modules=extensions() if builds else [],
        cmdclass={"build_ext": BuildKernels},
        options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": N_CORES}},
    )
