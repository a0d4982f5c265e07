"""The public functions that take or give tables. This loads polars, so the package imports it on first use."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, TypeVar, Unpack

import polars as pl

from cascade.api import StrPath, fields_of, parse
from cascade.audit.sampling import SEED
from cascade.diagnostics.messages import CallError, CaseError, Diagnostic
from cascade.files.generated import write_generated
from cascade.files.outputs import format_of
from cascade.model.case import Case
from cascade.tables.batch import frames, validation_result
from cascade.tables.batch.options import BatchOptions
from cascade.tables.fit.options import FitOptions
from cascade.tables.io.in_memory import InMemory
from cascade.tables.learn import result
from cascade.tables.learn.options import LearnOptions
from cascade.tables.simulation import Simulation
from cascade.tables.study import performance, responses

if TYPE_CHECKING:
    import pandas as pd

    Table: TypeAlias = pd.DataFrame | pl.DataFrame | StrPath

Frame = TypeVar("Frame")
Names = str | Sequence[str]
Codes = str | float | Sequence[str | float]
Missing = Codes | Mapping[str, Codes]  # for every column, or by column
DecimalMark = Literal[".", ","]


class Reading(TypedDict, total=False):
    """How `batch` and `validate` read a frame."""

    observed: Names  # the columns of events that are evidence
    known: Names  # and those that are background
    columns: Mapping[str, str] | None  # the frame's names, and the case's
    missing: Missing  # codes for no answer
    decimal: DecimalMark | None  # of numbers in text
    allow_extreme: Names  # measurements to score however far they are from their distributions
    about: str  # what a yes says, from a source with no `ask`


class Validation(validation_result.Validation):
    def _repr_html_(self) -> str:
        from cascade.report.cohort.validation import validation_html

        return validation_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class Study(performance.Study):
    _inputs: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return f"<Study of {self.path.name}: {len(self.responses.steps):,} responses>"

    def write(self, path: StrPath, *, title: str = "", force: bool = False) -> Path:
        """Writes the report, in the format that the suffix names. `force` is as for `render`."""
        from cascade.publishing.documents import write_document
        from cascade.report.study.compose import study_document

        write_document(study_document(self, title), Path(path), self._inputs, force=force)
        return Path(path)

    def _repr_html_(self) -> str:
        from cascade.report.study.compose import study_html

        return study_html(self)


@dataclass(frozen=True, eq=False)
class Fit:
    """`text` is that of a .casc file. `account` says what was fitted, and how."""

    text: str = field(repr=False)
    account: tuple[str, ...]
    warnings: tuple[Diagnostic, ...] = field(repr=False)
    _figures: dict[str, Any] = field(repr=False)
    _inputs: tuple[Path, ...] = field(repr=False)
    _is_case: bool = field(repr=False)

    @property
    def case(self) -> Case:
        if not self._is_case:
            raise CallError("these are sources to include in a case; for a whole case, fit with case=True")
        return parse(self.text, name="fit.casc")

    def to_dict(self) -> dict[str, Any]:
        figures: dict[str, Any] = json.loads(json.dumps(self._figures))
        return figures

    def write(self, path: StrPath, *, force: bool = False) -> Path:
        """Unless by `force`, it does not replace a file that someone wrote or edited."""
        return _write_case(Path(path), self.text, self._inputs, "fit", force=force)

    def _repr_html_(self) -> str:
        from cascade.report.notebook import written_text_html

        return written_text_html(self.text)


@dataclass(frozen=True, repr=False)
class Learnt(result.Learnt):
    _inputs: tuple[Path, ...] = ()

    def write(self, path: StrPath, *, force: bool = False) -> Path:
        """Unless by `force`, it does not replace a file that someone wrote or edited."""
        return _write_case(Path(path), self.text, self._inputs, "learn", force=force)

    def _repr_html_(self) -> str:
        from cascade.report.learnt import learnt_html

        return learnt_html(self)


def batch(case: Case, frame: Frame, *, truth: str | None = None, **reading: Unpack[Reading]) -> Frame:
    """A pandas, polars or Dask frame, a case to a row, with the results added. `truth` is never evidence.

    The columns of events that are `observed` are evidence, and those that are `known` background. `columns` maps the
    frame's names to the case's. `missing` are codes for no answer, and `decimal` is the mark of numbers in text.
    Measurements in the columns of `allow_extreme` are scored however far they are from their distributions.
    A source with no `ask` is asked `about` that claim.
    A row that cannot be read has a `problem` and no result. A question with no column draws a warning.
    """
    scored: Frame = frames.with_results(case, frame, _options(truth, reading))
    return scored


def validate(
    case: Case,
    frame: "pd.DataFrame | pl.DataFrame",
    *,
    truth: str,
    truth_codes: Mapping[Any, str] | None = None,
    compare: Names = (),
    **reading: Unpack[Reading],
) -> Validation:
    """How the case does against the column `truth`. The frame is read as for `batch`.

    `truth_codes` maps that column's cells to hypotheses. `compare` names existing scores, each as "COLUMN" or
    "COLUMN=HYPOTHESIS". Rows with no result, and truths that cannot be read, are left out with a warning.
    """
    codes = [(str(code), hypothesis) for code, hypothesis in (truth_codes or {}).items()]
    options = _options(truth, reading)._replace(truth_codes=codes, compared=_several(compare))
    return Validation(**fields_of(frames.validated(case, frame, options)))


def simulate(case: Case, n: int, *, seed: int = SEED) -> pl.DataFrame:
    """`n` cases drawn from the model: the `truth`, and an answer to every open question.

    What had to be assumed, such as equal priors, draws a warning.
    """
    if n < 1 or seed < 0:
        raise CallError(f"n must be 1 or more and seed 0 or more, not {n} and {seed}")
    simulation = Simulation(case)
    for note in simulation.notes:
        warnings.warn(note, stacklevel=2)
    return pl.concat(simulation.batches(n, seed))


def learn(
    table: "Table",
    *,
    truth: str,
    use: Names = (),
    ignore: Names = (),
    keep: Names = (),
    known: Names = (),
    cuts: Mapping[str, Sequence[float]] | None = None,
    first: str | int = "",
    id: str = "",
    missing: Missing = (),
    decimal: DecimalMark | None = None,
    encoding: str = "",
    sheet: str = "",
) -> Learnt:
    """A whole case, from a frame or a file of past cases. The keywords are the command's options."""
    from cascade.tables.learn import learning, past_cases

    options = LearnOptions(
        truth=str(truth),
        use=_several(use),
        ignore=_several(ignore),
        keep=_several(keep),
        known=_several(known),
        cuts=cuts or {},
        identifier=id,
        first=str(first),
        missing=_codes(missing),
        decimal=_mark(decimal),
        are_keywords=True,
    )
    source, inputs = _source(table)
    learnt = learning.learn(past_cases.PastCases(source, options, encoding=encoding, sheet=sheet))
    _warn(learnt.notes, learnt.warnings)
    return Learnt(**fields_of(learnt), _inputs=inputs)


def fit(
    table: "Table",
    *,
    truth: str = "",
    item: str = "",
    rater: str = "",
    rating: str = "",
    count: str = "",
    yes: Names | int = (),
    blank: str = "",
    about: str = "",
    use: Names = (),
    ignore: Names = (),
    profile: str = "",
    name: str = "",
    case: bool = False,
    decimal: DecimalMark | None = None,
    encoding: str = "",
    sheet: str = "",
) -> Fit:
    """Sources' rates, from a frame or a file of ratings or of 2×2 studies. The keywords are the command's options."""
    from cascade.tables.fit import run

    options = FitOptions(
        truth=truth,
        counts=count,
        yes=_several(yes),
        about=about,
        ignored=_several(ignore),
        used=_several(use),
        item=item,
        rater=rater,
        rating=rating,
        profile=profile,
        name=name,
        as_case=case,
        blank=blank,
    )
    source, inputs = _source(table)
    with _with_keywords():
        fitted = run.fit(source, options, encoding=encoding, sheet=sheet, decimal=_mark(decimal))
    _warn(fitted.notes, fitted.warnings)
    return Fit(fitted.text, tuple(fitted.account), tuple(fitted.warnings), fitted.figures, inputs, case)


def study(
    table: "Table",
    *,
    reference: str = "",
    first: int | None = None,
    priors: Mapping[str, str | float] | None = None,
    group: Names = (),
    hypothesis: Names = (),
    ignore: Names = (),
    decimal: DecimalMark | None = None,
    encoding: str = "",
    sheet: str = "",
) -> Study:
    """People's judgments against the Bayesian processor, from a frame or a file. The keywords are the command's."""
    if first is not None and first < 1:
        raise CallError(f"first must be 1 or more, not {first}")
    given = tuple(f"{name}={prior}" for name, prior in (priors or {}).items())
    options = responses.StudyOptions(
        hypotheses=_several(hypothesis),
        groups=_several(group),
        ignored=_several(ignore),
        reference=reference,
        first_steps=first,
        priors=given,
    )
    source, inputs = _source(table)
    with _with_keywords():
        found = performance.study(source, options, encoding=encoding, sheet=sheet, decimal=_mark(decimal))
    _warn(found.notes, found.warnings)
    return Study(**fields_of(found), _inputs=inputs)


def _options(truth: str | None, reading: Reading) -> BatchOptions:
    if unknown := sorted(reading.keys() - Reading.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    return BatchOptions(
        truth,
        observed=_several(reading.get("observed", ())),
        known=_several(reading.get("known", ())),
        renamed=[(str(theirs), ours) for theirs, ours in (reading.get("columns") or {}).items()],
        missing=_codes(reading.get("missing", ())),
        decimal=_mark(reading.get("decimal")),
        allow_extreme=_several(reading.get("allow_extreme", ())),
        about=reading.get("about", ""),
        are_keywords=True,
    )


def _several(given: str | float | Sequence[str | float]) -> tuple[str, ...]:
    return (str(given),) if isinstance(given, str | float | int) else tuple(map(str, given))


def _codes(missing: Missing) -> tuple[str, ...]:
    if isinstance(missing, Mapping):
        return tuple(f"{column}={code}" for column, codes in missing.items() for code in _several(codes))
    return _several(missing)


def _mark(decimal: str | None) -> str:
    if decimal not in (None, "", ".", ","):
        raise CallError(f'decimal is "." or ",", not {decimal!r}')
    return decimal or ""


def _source(table: "Table") -> tuple[Path | InMemory, tuple[Path, ...]]:
    """And the files that an output must not replace."""
    if isinstance(table, str | PathLike):
        return Path(table), (Path(table),)
    return InMemory.of(table), ()


def _write_case(path: Path, text: str, inputs: Sequence[Path], command: str, *, force: bool) -> Path:
    format_of(path, [".casc"])
    with _with_keywords():
        write_generated(path, text, inputs, command, force=force)
    return path


def _warn(notes: Sequence[str], diagnostics: Sequence[Diagnostic]) -> None:
    for text in (*notes, *(f"{each.message}; {each.hint}" for each in diagnostics)):
        warnings.warn(text, stacklevel=3)


@contextmanager
def _with_keywords() -> Iterator[None]:
    try:
        yield
    except (CallError, CaseError) as error:
        if "--" in str(error):
            error.add_note('In Python an option is a keyword: --truth biopsy is truth="biopsy".')
        raise
