"""The public functions. sympy and the report are imported on first use, since they are slow to load."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from cascade.analysis import evaluation, formulas
from cascade.analysis.audit import result
from cascade.analysis.sampling import DRAWS, SEED, Sampling
from cascade.model.build import build_case
from cascade.model.case import Case, Changes
from cascade.syntax.files import read_file, text_file

StrPath = str | os.PathLike[str]
Settings = Mapping[str, str | float | Fraction]


class Evaluation(evaluation.Evaluation):
    def _repr_html_(self) -> str:
        from cascade.report.notebook import evaluation_html

        return evaluation_html(self)


class Derivation(formulas.Derivation):
    def _repr_html_(self) -> str:
        from cascade.report.notebook import derivation_html

        return derivation_html(self)


class Audit(result.Audit):
    def _repr_html_(self) -> str:
        from cascade.report.notebook import audit_html

        return audit_html(self)


def load(path: StrPath, *, version: str = "", settings: Settings | None = None) -> Case:
    """Reads a .casc file and what it includes. Raises CaseError with every fault found.

    `version` takes the case as one of its versions has it; `settings` then gives parameters other values.
    """
    file = Path(path)
    return build_case(read_file(file, file.name), file.parent, _changes(version, settings))


def parse(
    text: str,
    *,
    name: str = "case.casc",
    folder: StrPath | None = None,
    version: str = "",
    settings: Settings | None = None,
) -> Case:
    """Like `load`, for text. It can include files only if it is given their `folder`."""
    home = None if folder is None else Path(folder)
    return build_case(text_file(text, name), home, _changes(version, settings))


def _changes(version: str, settings: Settings | None) -> Changes:
    return Changes(version, tuple(f"{name}={value}" for name, value in (settings or {}).items()))


def evaluate(case: Case) -> Evaluation:
    """Λ and the posteriors. Raises CaseError if the evidence is impossible or the model too dense."""
    return Evaluation(**vars(evaluation.evaluate(case)))


def derive(case: Case, keep: Sequence[str] = ()) -> Derivation:
    """Λ as a formula, with the checks. With `keep`, only those inputs stay symbolic."""
    from cascade.analysis import derivation

    names = keep.split(",") if isinstance(keep, str) else keep
    return Derivation(**vars(derivation.derive(evaluation.evaluate(case), [name.strip() for name in names])))


def audit(case: Case, *, draws: int = DRAWS, seed: int = SEED) -> Audit:
    """What the result rests on, and how far it could be wrong. `draws=0` skips the sampling."""
    from cascade.analysis.audit import run

    return Audit(**vars(run.audit(evaluation.evaluate(case), Sampling(draws, seed))))


def render(
    case: Case, path: StrPath, *, templates: StrPath | None = None, draws: int = DRAWS, seed: int = SEED
) -> Path:
    """Writes the report as .html, .tex or .pdf, by the suffix. The file is replaced whole or not at all."""
    from cascade.report.publish import publish

    publish(case, Path(path), None if templates is None else Path(templates), Sampling(draws, seed))
    return Path(path)
