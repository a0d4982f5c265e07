"""The whole way from a table of ratings, or of studies, to the text of its sources."""

from pathlib import Path
from typing import Any, NamedTuple

from cascade.diagnostics.messages import CallError, Diagnostic
from cascade.syntax.naming import legal_name, one_line
from cascade.syntax.spelling import is_name, name_key
from cascade.syntax.writing import comment, file_text
from cascade.tables.fit.columns import LONG_COLUMNS
from cascade.tables.fit.fitting import fit_ratings
from cascade.tables.fit.options import FitOptions
from cascade.tables.fit.pooled_text import pooled_account, pooled_names, pooled_source, summary_rates
from cascade.tables.fit.pooling import CELLS, holds_studies, pool, pooled_figures
from cascade.tables.fit.source_text import account, declarations, yes_no_rates
from cascade.tables.fit.whole_case import two_hypotheses
from cascade.tables.io.in_memory import InMemory
from cascade.tables.io.reading import TableFile
from cascade.tables.io.records import Records


class Fitted(NamedTuple):
    text: str
    account: list[str]
    rates: list[list[str]]  # the name, the hit rate and the false alarm rate, of whatever answers yes or no
    figures: dict[str, Any]
    notes: list[str]
    warnings: list[Diagnostic]


def fit(
    table: Path | InMemory, options: FitOptions, *, encoding: str = "", sheet: str = "", decimal: str = ""
) -> Fitted:
    """Raises CaseError for a table that cannot be read or cannot identify the rates."""
    for option, name in {
        "--about": options.about,
        "--profile": options.profile,
        "--name": options.name,
    }.items():
        if name and not is_name(name):
            raise CallError(f"{option} needs a name, such as {legal_name(name)}")
    named = options.truth, options.counts, options.item, options.rater, options.rating, *options.used
    expected = [*LONG_COLUMNS, *CELLS, *filter(None, named)]
    records = Records(TableFile(table, expected, encoding=encoding, sheet=sheet, decimal=decimal))
    if holds_studies(records):
        return _of_studies(records, options)
    if options.name:
        raise CallError("--name is for a table of studies, with the columns TP, FN, FP and TN")
    fitted = fit_ratings(records, options)
    return _written(records, declarations(fitted), account(fitted), yes_no_rates(fitted), fitted.to_dict())


def _of_studies(records: Records, options: FitOptions) -> Fitted:
    tests = pool(records, options)
    names = pooled_names(tests)
    paragraphs, told, rates = [], list[str](), []
    for test, name in zip(tests, names, strict=True):
        paragraphs += pooled_source(test, name, records.table.path.name)
        told += pooled_account(test, name)
        rates.append([name, *summary_rates(test)])
    if options.as_case:
        condition = options.about or "condition"
        if name_key(condition) in map(name_key, names):
            raise CallError(
                f"'{condition}' is the name of a source; give the condition another, with --about"
            )
        hypotheses, questions = two_hypotheses(condition, names)
        paragraphs = [hypotheses, *paragraphs, questions]
    return _written(records, paragraphs, told, rates, pooled_figures(tests))


def _written(
    records: Records,
    paragraphs: list[list[str]],
    told: list[str],
    rates: list[list[str]],
    figures: dict[str, Any],
) -> Fitted:
    opening = [f"Written by `cascade fit` from {one_line(records.table.path.name)}.", *told]
    opening += [f"Warning: {one_line(warning.message)}." for warning in records.warnings]
    text = file_text([[line for each in opening for line in comment(each)], *paragraphs])
    figures = figures | {"warnings": [warning.to_dict() for warning in records.warnings]}
    return Fitted(text, told, rates, figures, records.notes, records.warnings)
