"""A table with a row of TP, FN, FP and TN for each study -> each test's rates, and their spread."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.inference.results import SCHEMA
from cascade.syntax.naming import one_line
from cascade.tables.fit import headings
from cascade.tables.fit.bivariate import Bivariate, fit_bivariate, observed_logits
from cascade.tables.fit.misreadings import flag
from cascade.tables.fit.options import FitOptions
from cascade.tables.fit.summed_rows import sums_of_others
from cascade.tables.io.records import Labels, Records
from cascade.tables.validation.estimates import Z_95
from cascade.text.phrases import counted, listing

CELLS = ("TP", "FN", "FP", "TN")
# Two studies always lie on a line. With fewer than five, the spread is little more than a guess.
FEWEST_STUDIES, ENOUGH_STUDIES = 3, 5
# A standard deviation in logits below this is the optimiser's way of saying 0.
NO_SPREAD = 1e-4


class PooledTest(NamedTuple):
    """Its pairs are the hit rate, and then the false alarm rate."""

    name: str
    studies: int
    subjects: int
    is_corrected: bool
    model: Bivariate

    @property
    def rates(self) -> list[float]:
        return [*expit(self.model.mean).tolist()]

    @property
    def intervals(self) -> list[list[float]]:
        return self._ranges(self.model.covariance)

    @property
    def prediction_intervals(self) -> list[list[float]]:
        return self._ranges(self.model.in_a_new_setting)

    def _ranges(self, covariance: Array) -> list[list[float]]:
        reach = Z_95 * np.outer(np.sqrt(covariance.diagonal()), [-1, 1])
        return [*expit(self.model.mean[:, None] + reach).tolist()]

    @property
    def spreads(self) -> list[float]:
        """The standard deviations between studies."""
        return [each if each > NO_SPREAD else 0.0 for each in np.sqrt(self.model.between.diagonal()).tolist()]

    @property
    def correlation(self) -> float | None:
        first, second = self.spreads
        return float(np.clip(self.model.between[0, 1] / first / second, -1, 1)) if first and second else None

    def to_dict(self) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for at, rate in enumerate(("hit", "false_alarm")):
            figures[rate] = self.rates[at]
            figures[f"{rate}_interval"] = self.intervals[at]
            figures[f"{rate}_prediction"] = self.prediction_intervals[at]
            figures[f"{rate}_logit_sd"] = self.spreads[at]
        return figures | {"correlation": self.correlation, "studies": self.studies, "subjects": self.subjects}


def pooled_figures(tests: list[PooledTest]) -> dict[str, Any]:
    return {"schema": SCHEMA, "sources": {test.name: test.to_dict() for test in tests}}


def holds_studies(records: Records) -> bool:
    return len({*map(headings.cell_of_a_study, records.table.header)} - {None}) >= len(CELLS) - 1


def pool(records: Records, options: FitOptions) -> list[PooledTest]:
    _refuse_other_options(options)
    columns = _cell_columns(records)
    counts = np.column_stack([records.whole_numbers(column, 0) for column in columns])
    for first, kind in (0, "with"), (2, "without"):
        records.refuse(
            counts[:, first] + counts[:, first + 1] == 0,
            columns[first],
            f"this study has nobody {kind} the condition",
            "the model needs both rates from every study; remove its row",
        )
    rater = records.named(options.rater, "--rater") if options.rater else None
    counts = _without_sums(records, counts, rater)
    ignored = [records.named(name, "--ignore") for name in options.ignored]
    others = [name for name in records.table.names if name not in (*columns, rater, *ignored)]
    tests = (
        records.labels(rater)
        if rater
        else Labels((options.name or records.table.path.stem,), np.zeros(len(counts)))
    )
    _refuse_mixtures(records, others, tests)
    records.note_unused(others)
    return list(_pooled(records, tests, counts))


def _without_sums(records: Records, counts: Array, rater: str | None) -> Array:
    tests = records.labels(rater, blank="blank").codes if rater else np.zeros(len(counts))
    is_sum = sums_of_others(counts, tests)
    for number in records.rows.numbers[is_sum].tolist():
        records.note(
            f"Set aside row {number}: its four counts are the sums of other rows, so it is not a study."
        )
    records.rows = records.rows.only(~is_sum)
    return counts[np.flatnonzero(~is_sum)]


def _refuse_other_options(options: FitOptions) -> None:
    given = {"--truth": options.truth, "--count": options.counts, "--item": options.item}
    given |= {"--rating": options.rating, "--profile": options.profile}
    given |= {"--yes": "".join(options.yes), "--use": "".join(options.used), "--blank": options.blank}
    if unwanted := [option for option, value in given.items() if value]:
        raise CallError(
            f"each row of this table sums up a study, and holds no ratings, so leave out {listing(unwanted)}"
        )
    if options.name and options.rater:
        raise CallError("--rater names the sources, so leave out --name")


def _cell_columns(records: Records) -> list[str]:
    found: dict[str, str] = {}
    for name, written in zip(records.table.names, records.table.header, strict=True):
        if (cell := headings.cell_of_a_study(written)) and found.setdefault(cell, name) != name:
            raise records.fault(f"two columns give {cell}", "rename or remove one", name)
    for cell in CELLS:
        if cell not in found:
            raise records.fault(f"this table of studies has no column {cell}", f"it needs {listing(CELLS)}")
    return [found[cell] for cell in CELLS]


def _refuse_mixtures(records: Records, others: list[str], tests: Labels) -> None:
    """Two tests pooled give the rates of neither, and one study at two thresholds counts its patients twice."""
    for name in filter(headings.names_tests, others):
        own = records.labels(name, blank="blank")
        if len({*zip(tests.codes, own.codes, strict=True)}) > len(tests.names):
            raise CallError(
                f"the column '{one_line(name)}' seems to name different tests ({listing(own.names, most=4)}): give "
                f"{flag('--rater', name)} to pool each on its own, or {flag('--ignore', name)} if they are one test"
            )
    if naming := list(filter(headings.names_studies, others)):
        years = [name for name in others if name.strip().lower() == "year"]
        keys = np.column_stack(
            [tests.codes, *(records.labels(name, blank="blank").codes for name in naming + years)]
        )
        is_repeat = np.ones(len(keys), dtype=bool)
        is_repeat[np.unique(keys, axis=0, return_index=True)[1]] = False
        records.refuse(
            is_repeat,
            naming[0],
            "this study has an earlier row, so its patients may be counted twice",
            f"keep one row for each study; or if the rows are of different patients, "
            f"give {flag('--ignore', naming[0])}",
        )


def _pooled(records: Records, tests: Labels, counts: Array) -> Iterator[PooledTest]:
    for code, name in enumerate(tests.names):
        own = counts[tests.codes == code]
        studies = f"'{name}' has {counted(len(own), 'study', 'studies')}"
        if len(own) < FEWEST_STUDIES:
            hits, misses, alarms, rejections = map(int, own[0])
            raise records.fault(
                f"{studies}, and it takes {FEWEST_STUDIES} to tell how studies differ",
                "write the counts of the study that is most like your case under a source, as in: hit rate "
                f"{hits} of {hits + misses}, false alarm rate {alarms} of {alarms + rejections}",
            )
        if len(own) < ENOUGH_STUDIES:
            records.warn(
                f"{studies}, too few to tell well how studies differ",
                "a new setting may be further from them than the source allows",
            )
        model = fit_bivariate(*observed_logits(own[:, [0, 2]], own[:, [1, 3]]))
        yield PooledTest(name, len(own), int(own.sum()), not own.all(), model)
