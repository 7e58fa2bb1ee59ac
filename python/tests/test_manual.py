"""The examples of the manual, which must run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

MANUAL = Path(__file__).parent.parent / "README.md"


def test_the_examples_run_from_an_empty_folder(tmp_path):
    examples = re.findall(
        r"^```python\n(.*?)^```", MANUAL.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    assert len(examples) >= 3
    command = [sys.executable, "-W", "error", "-c", "\n".join(examples)]
    subprocess.run(command, cwd=tmp_path, check=True)
