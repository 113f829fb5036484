"""We freeze the garbage collector to save time. On Linux, torch brings Triton, which takes that for a leak."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

PROGRAMS = {
    "training": "from spacy_nccp.training import memory; memory.create_memory_callback()(None, {'step': 200})",
    "command line": "from spacy_nccp.cli import main; main()",
}


@pytest.mark.skipif(not find_spec("triton"), reason="this build of torch has no Triton")
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_process_ends_without_complaint(program):
    done = subprocess.run([sys.executable, "-c", f"import triton; {PROGRAMS[program]}"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
