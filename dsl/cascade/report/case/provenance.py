"""What a report says of its own making, so that `verify` can make it again."""

import hashlib
import json
import sys
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from cascade.audit.sampling import Sampling
from cascade.inference.evaluation import Evaluation
from cascade.version import VERSION

# Format 1 recorded the results with every number at its written estimate, and 2 with the uncertain ones integrated.
FORMAT = 2
RECORD_NAME = "cascade-record"
_LIBRARIES = ("numpy", "sympy", "pygraphviz", "latex2mathml")
_LAYERS = (
    "text",
    "syntax",
    "model",
    "compile",
    "engine",
    "inference",
    "decisions",
    "derivation",
    "audit",
    "report",
)


@cache
def build() -> str:
    """Changes with anything that could change a report: our code and templates, a library, the platform."""
    package = Path(__file__).parents[2]
    folders = [
        *(package / layer for layer in _LAYERS),
        *(Path(str(files(f"cascade.{each}"))) for each in ("grammar", "templates")),
    ]
    digest = hashlib.sha256(
        repr([sys.platform, *(import_module(name).__version__ for name in _LIBRARIES)]).encode()
    )
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".lark", ".j2", ".css"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def recorded_results(evaluation: Evaluation) -> dict[str, object]:
    final = evaluation.final.to_dict()
    return {
        "ratios": [ratio["log10"] for ratio in final["ratios"]],
        "posterior": final["posterior"] and list(final["posterior"].values()),
    }


def record_of(evaluation: Evaluation, sampling: Sampling) -> str:
    case = evaluation.case
    return json.dumps(
        {
            "format": FORMAT,
            "program": VERSION,
            "build": build(),
            "files": [file.name for file in case.files],
            **case.changes._asdict(),
            **sampling._asdict(),
            **recorded_results(evaluation),
        }
    )
