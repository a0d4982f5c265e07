"""The columns that `batch` adds to a table."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.inference.results import LN10
from cascade.model.case import Case
from cascade.tables.batch.scoring import Scores
from cascade.tables.io.layout import frame_names
from cascade.tables.io.reading import TableFile
from cascade.tables.io.stored_tables import stored_header

# The digits beyond these show only the order in which the evidence was multiplied.
DIGITS = 12
# The last is infinite, which leaves a probability below 10⁻²⁹⁷ as it is.
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(310)])


def result_names(case: Case) -> list[str]:
    hypotheses = [hypothesis.name.replace(" ", "_") for hypothesis in case.hypotheses]
    names = [f"log10_ratio_{name}" for name in hypotheses[1:]]
    names += [f"log10_contrast_{each.name.replace(' ', '_')}" for each in case.contrasts]
    if case.priors != "none":
        names += [f"p_{name}" for name in hypotheses]
    if case.standards:
        names.append("standards_met")
    if case.actions:
        names.append("best_action")
    return frame_names([*names, "problem"])


def results_among(header: Sequence[str]) -> list[str]:
    """The headings that `batch` seems to have added, for whatever case."""
    if not any(heading.startswith("log10_ratio_") for heading in header):
        return []
    openings = ("log10_", "p_", "standards_met", "best_action", "problem")
    return [heading for heading in header if heading.startswith(openings)]


def holds_earlier_results(path: Path, table: TableFile) -> bool:
    """Whether the file has results, and otherwise only columns of this table. Someone may have added any other."""
    header = stored_header(path)
    results = results_among(header)
    return bool(results) and set(header) <= {*results, *table.header, *table.names}


def check_room(case: Case, header: Sequence[str], locate: Callable[[int], Span]) -> None:
    """A column of the table is never overwritten."""
    ours = set(result_names(case))
    for position, name in enumerate(header):
        if name in ours:
            raise fault(
                locate(position),
                f"the table already has a column '{name}', which is where a result goes",
                "rename or remove it",
            )


def result_columns(case: Case, scores: Scores) -> pl.DataFrame:
    # The sum makes -0 plain 0.
    numbers = [each.round(DIGITS) + 0.0 for each in (*scores.ratios, *scores.contrasts)]
    if scores.posterior is not None:
        numbers += map(_probabilities, scores.posterior)
    columns = [pl.Series(each, nan_to_null=True) for each in numbers]
    if case.standards:
        columns.append(_listed([standard.text for standard in case.standards], scores.met))
    if case.actions:
        columns.append(_listed([action.name for action in case.actions], scores.best))
    return pl.DataFrame(dict(zip(result_names(case), [*columns, scores.problems.column()], strict=True)))


@np.errstate(all="ignore")
def _probabilities(logs: Array) -> Array:
    """To DIGITS significant figures, but never rounded into a certainty.

    polars can round so, but finds the logarithms again, which takes a tenth of the time to score a table.
    """
    chances = np.exp(logs)
    places = DIGITS - 1 - np.floor(logs / LN10).astype(int)
    scale = _POWERS_OF_TEN.take(places, mode="clip")
    rounded = np.floor(chances * scale + 0.5) / scale
    return np.where((rounded > 0) & (rounded < 1), rounded, chances)


def _listed(texts: Sequence[str], chosen: Array) -> pl.Series:
    """The texts that each row has chosen, or null."""
    parts = [pl.when(pl.Series(mask)).then(pl.lit(text)) for text, mask in zip(texts, chosen, strict=True)]
    joined = pl.concat_str(parts, separator="; ", ignore_nulls=True)
    return pl.select(pl.when(pl.Series(np.logical_or.reduce(chosen))).then(joined)).to_series()
