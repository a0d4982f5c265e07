"""python -m fuzz FOLDER SECONDS [SUFFIX…]: fuzzes each format in turn, and keeps each new failure in FOLDER."""

import sys
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz.mutations import mutated
from fuzz.targets import SUFFIXES, is_accepted, samples

SLOW_SECONDS = 5


def fuzz(suffix: str, seconds: float, scratch: Path, findings: Path) -> Counter[str]:
    """`seconds` is processor time."""
    random, outcomes, path = Random(), Counter[str](), scratch / f"input{suffix}"
    end = time.process_time() + seconds
    while (started := time.process_time()) < end:
        path.write_bytes(stored := mutated(samples(suffix), random))
        try:
            outcomes["accepted" if is_accepted(path, with_report=True) else "refused"] += 1
            assert time.process_time() - started < SLOW_SECONDS, "slow"
        except Exception as error:
            outcomes["failed"] += 1
            frame = traceback.extract_tb(error.__traceback__)[-1]
            name = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}{suffix}"
            (findings / name).write_bytes(stored)
            (findings / f"{name}.txt").write_text(traceback.format_exc(), errors="replace")
    return outcomes


if __name__ == "__main__":
    folder, seconds, *suffixes = sys.argv[1:]
    Path(folder).mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        for suffix in suffixes or SUFFIXES:
            print(
                suffix, seconds, dict(fuzz(suffix, float(seconds), Path(scratch), Path(folder))), flush=True
            )
