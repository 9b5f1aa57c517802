import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
KERNELS = HERE.parents[1] / "csrc"


@pytest.mark.skipif(
    sys.platform != "linux" or "LD_PRELOAD" in os.environ or not shutil.which("c++"),
    reason="needs a compiler, and LD_PRELOAD to itself",
)
def test_every_failed_allocation_raises_memory_error(tmp_path):
    library = tmp_path / "failing_new.so"
    subprocess.run(["c++", "-shared", "-fPIC", "-o", library, HERE / "failing_new.cpp"], check=True)
    done = subprocess.run(
        [sys.executable, HERE / "starve.py", library],
        env=os.environ | {"LD_PRELOAD": str(library)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_kernel_takes_a_container_that_can_throw_unseen():
    """base/vector.pxd says why. The one deque is made by `new`, and never copied."""
    imports = {
        (source.name, module)
        for source in KERNELS.glob("*/*.p[xy][dx]")
        for module in re.findall(r"^(?:from|cimport) libcpp\.(\w+)", source.read_text("utf-8"), re.MULTILINE)
        if module not in ("algorithm", "utility")
    }
    assert imports == {("gazetteer_builder.pyx", "deque")}
