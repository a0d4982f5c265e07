"""The public functions on one case. sympy and the report are imported on first use, since they are slow to load."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from cascade.audit import result
from cascade.audit.sampling import DRAWS, SEED, Sampling
from cascade.compile.build import build_case
from cascade.compile.settings import held_values
from cascade.derivation import formulas
from cascade.files.disk import DiskFolder, read_file
from cascade.inference import evaluation, queries
from cascade.inference.compiled import CompiledCase
from cascade.inference.results import Belief
from cascade.model.case import Case
from cascade.model.declarations import Changes
from cascade.syntax.decoding import text_file

StrPath = str | os.PathLike[str]
Settings = Mapping[str, str | float | Fraction]
# An equals sign within quotes is part of a state's name.
_EQUATION = re.compile(r'([^="“”„]*)=(.*)', re.DOTALL)


def _compiled(case: Case) -> CompiledCase:
    return CompiledCase.of(case.complete())


class Evaluation(evaluation.Evaluation):
    def _repr_html_(self) -> str:
        from cascade.report.case_notebook import evaluation_html

        return evaluation_html(self)


class Derivation(formulas.Derivation):
    def _repr_html_(self) -> str:
        from cascade.report.case_notebook import derivation_html

        return derivation_html(self)


class Audit(result.Audit):
    def _repr_html_(self) -> str:
        from cascade.report.case_notebook import audit_html

        return audit_html(self)


def fields_of(found: Any) -> dict[str, Any]:
    """Not `vars`, which also holds whatever a shared result has cached since it was made."""
    return {each.name: getattr(found, each.name) for each in fields(found)}


def load(path: StrPath, *, version: str = "", settings: Settings | None = None, at: str = "") -> Case:
    """Reads a .casc file and what it includes. Raises CaseError with every fault found.

    `version` takes the case as one of its versions has it; `settings` then gives inputs other values; `at` names
    the moment that it stands at.
    """
    file = Path(path)
    return build_case(
        read_file(file), DiskFolder(file.parent), _changes(version, settings, at), for_table=True
    )


def parse(
    text: str,
    *,
    name: str = "case.casc",
    folder: StrPath | None = None,
    version: str = "",
    settings: Settings | None = None,
    at: str = "",
) -> Case:
    """Like `load`, for text. It can include files only if it is given their `folder`."""
    home = None if folder is None else DiskFolder(Path(folder))
    return build_case(text_file(text, name), home, _changes(version, settings, at), for_table=True)


def _changes(version: str, settings: Settings | None, at: str = "") -> Changes:
    return Changes(version, tuple(f"{name}={value}" for name, value in (settings or {}).items()), at)


def evaluate(case: Case) -> Evaluation:
    """Λ and the posteriors. Raises CaseError if the evidence is impossible or the model too dense."""
    return Evaluation(**fields_of(evaluation.evaluate(_compiled(case))))


def query(
    case: Case,
    *claims: str,
    measured: Mapping[str, str | float | tuple[float, float]] | None = None,
    settings: Settings | None = None,
    allow_extreme: str | Sequence[str] = (),
) -> Belief:
    """Where the case would stand if these were observed or reported too, in floats.

    A claim is a state of an event, an answer to an `ask`, or its denial: "not dark", "carol says at_scene".
    `measured` gives values to open findings and to events with bands, as a table's cells would: 52, "<3",
    "12 of 50". So does a claim such as "wbc = 14.2". One that is grossly out of scale is refused, unless its name
    is in `allow_extreme`. `settings` hold inputs at plain values, without reading the case again. Raises CallError
    for any other claim, or an impossible one.
    """
    values = held_values(_changes("", settings).settings, case) if settings else {}
    plain, given = [], []
    for claim in claims:
        if equation := _EQUATION.fullmatch(claim):
            given.append((equation[1].strip(), equation[2].strip()))
        else:
            plain.append(claim)
    if not (measured or given):
        return queries.query(_compiled(case), claims, values)
    from cascade.tables.batch.query_values import read_query_values

    readings = [*given, *(measured or {}).items()]
    found = read_query_values(
        case, readings, values, [allow_extreme] if isinstance(allow_extreme, str) else allow_extreme
    )
    label = " and ".join([*plain, *(f"{name} = {value}" for name, value in readings)])
    return queries.query(_compiled(case), [*plain, *found.claims], found.values, found.measured, label)


def derive(case: Case, keep: Sequence[str] = ()) -> Derivation:
    """Λ as a formula, with the checks. With `keep`, only those inputs stay symbolic."""
    from cascade.derivation import derive as derivation

    return Derivation(**fields_of(derivation.derive(evaluation.evaluate(_compiled(case)), keep)))


def audit(case: Case, *, draws: int = DRAWS, seed: int = SEED) -> Audit:
    """What the result rests on, and how far it could be wrong. `draws=0` skips the sampling."""
    from cascade.audit import run

    return Audit(**fields_of(run.audit(evaluation.evaluate(_compiled(case)), Sampling(draws, seed))))


def render(
    case: Case,
    path: StrPath,
    *,
    templates: StrPath | None = None,
    draws: int = DRAWS,
    seed: int = SEED,
    sources: Literal["relevant", "whole"] = "relevant",
    brief: bool = False,
    force: bool = False,
) -> Path:
    """Writes the report as .html, .docx, .tex or .pdf, by the suffix. The file is replaced whole or not at all.

    It holds only what bears on the result, unless `sources` is "whole". What a version excludes but cannot be left
    out draws a warning. With `brief` it is the opinion alone. Unless by `force`, it does not replace a file that
    someone wrote or edited.
    """
    from cascade.publishing.case_report import publish

    folder = None if templates is None else Path(templates)
    _, disclosure = publish(
        _compiled(case).case, Path(path), folder, Sampling(draws, seed), sources, brief=brief, force=force
    )
    for trace in disclosure.warnings:
        warnings.warn(str(trace), stacklevel=2)
    return Path(path)
