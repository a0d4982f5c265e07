"""Finding an installed program, and running it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from cascade.diagnostics.messages import CallError

# In seconds: enough for a report of thousands of pages.
LONGEST_RUN = 1800


def find_program(*names: str) -> str | None:
    """On the PATH alone. Windows would look first in the current folder, whose files may be the other side's."""
    suffix = ".exe" if sys.platform == "win32" else ""
    folders = [folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute()]
    found = (shutil.which(str(folder / f"{name}{suffix}")) for name in names for folder in folders)
    return next(filter(None, found), None)


def run_program(
    command: Sequence[str | Path],
    if_too_slow: str,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """It can ask nothing, and its output is kept. Raises CallError, saying `if_too_slow`, if it does not finish."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=LONGEST_RUN,
        )
    except subprocess.TimeoutExpired:
        raise CallError(if_too_slow) from None
