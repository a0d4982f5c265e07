"""Which of a study's other columns are hypotheses, which are groups, and which stay out of the report."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.io.amounts import read_amounts
from cascade.tables.io.records import Labels, Records
from cascade.text.phrases import listing

NOT_GIVEN = "not given"
MOST_LEVELS = 20
# Posteriors that were meant to total 1, each rounded to two places.
_ROUNDING = 0.02
_MEASURE = re.compile(r"(?i)confiden|certain|accura|reliab|difficult|score|weight|time|latenc|second|\brt\b")


class RunIndex(NamedTuple):
    """Each has an entry for every row of the table."""

    heads: Array  # a row of the same run, the same for all its rows
    assessors: Array
    cases: Array
    is_posterior: Array
    is_reference: Array

    @property
    def is_single_step(self) -> bool:
        return bool((self.heads == np.arange(len(self.heads))).all())

    def varies(self, values: Array) -> Array:
        """Where a column changes within a run."""
        varies: Array = values != values[self.heads]
        return varies


def never_true_hypotheses(
    records: Records, index: RunIndex, known: Sequence[str], on_truth: Array, names: Sequence[str]
) -> list[str]:
    """Those among `names`. Each takes its share of every posterior, so a doubt about one stops the work.

    `on_truth` is what each response gives to the true hypothesis.
    """
    fractions = {}
    for name in names:
        values = records.amounts(name).values
        if np.isfinite(values).mean() <= 0.5:
            continue
        if np.nanmax(values) <= 1 and (values % 1 > 0).any():
            fractions[name] = values
        elif index.is_single_step or index.varies(records.labels(name, blank=NOT_GIVEN).codes).any():
            raise _unclear(name)
    if not fractions or len(known) + len(fractions) == 2:
        return list(fractions)
    others = [records.amounts(name).values for name in known]
    if _posteriors_total_one(index, others):
        raise _unclear(next(iter(fractions)))
    if _posteriors_total_one(index, [*others, *fractions.values()]):
        return list(fractions)
    is_moving = any(index.varies(values).any() for values in others)
    for name, values in fractions.items():
        is_like_a_group = is_moving and not index.varies(values).any()
        # A hypothesis that is never true gets less than the truth does, on the whole.
        is_like_a_rival = np.nanmean(values) < np.nanmean(on_truth)
        is_in_place = _stands_beside(records, name, known, fractions)
        if (
            is_like_a_group
            or _MEASURE.search(name.replace("_", " "))
            or not (is_like_a_rival and is_in_place)
        ):
            raise _unclear(name)
        hint = "confirm it with --hypothesis; if it is something else, use --group or --ignore"
        records.warn(f"'{one_line(name)}' is taken as a hypothesis, though it is never the truth", hint, name)
    return list(fractions)


def _unclear(column: str) -> CallError:
    return CallError(
        f"it is unclear what the numbers in '{one_line(column)}' are: name the column with --hypothesis, "
        "--group or --ignore"
    )


def _posteriors_total_one(index: RunIndex, columns: Sequence[Array]) -> bool:
    totals = np.sum(columns, axis=0)[index.is_posterior]
    return len(columns) > 1 and len(totals) > 0 and bool((np.abs(totals - 1) <= _ROUNDING).all())


def _stands_beside(records: Records, column: str, known: Sequence[str], fractions: Collection[str]) -> bool:
    """Whether only other such columns stand between it and the nearest that is surely a hypothesis."""
    names = records.table.names
    own = names.index(column)
    nearest = min(map(names.index, known), key=lambda place: abs(place - own))
    return all(name in fractions for name in names[min(own, nearest) + 1 : max(own, nearest)])


def chosen_groups(records: Records, index: RunIndex, names: Sequence[str]) -> dict[str, Labels]:
    groups = {name: records.labels(name, blank=NOT_GIVEN) for name in names}
    for name, labels in groups.items():
        records.refuse(
            index.varies(labels.codes), name, "the group changes within a run", "give each run one group"
        )
    return {name: _in_natural_order(labels) for name, labels in groups.items()}


def evident_groups(records: Records, index: RunIndex, names: Sequence[str]) -> dict[str, Labels]:
    """A group's values are printed, so a column that could name a person or a case is one only on request."""
    groups, withheld = {}, []
    for name in names:
        labels = records.labels(name, blank=NOT_GIVEN)
        codes = labels.codes[~index.is_reference]
        if index.varies(labels.codes).any() or not 1 < len(np.unique(codes)) <= MOST_LEVELS:
            continue
        owners = (each[~index.is_reference] for each in (index.assessors, index.cases))
        if any(_singles_out(codes, each) for each in owners):
            withheld.append(f"'{name}'")
        else:
            groups[name] = _in_natural_order(labels)
    if withheld:
        records.note(
            f"A value of {listing(withheld, 'or', most=12)} belongs to just one assessor or case, and might name "
            "them. To group by such a column, use --group."
        )
    return groups


def _singles_out(codes: Array, owners: Array) -> bool:
    """Whether some value has just one owner, though there are several."""
    pairs = pl.DataFrame({"code": codes, "owner": owners}).unique()
    return pairs["owner"].n_unique() > 1 and pairs["code"].is_unique().any()


def _in_natural_order(labels: Labels) -> Labels:
    """Numbers by size, then words as they first appear."""
    order = np.argsort(read_amounts(pl.Series(labels.names)).values, kind="stable")
    return Labels(tuple(labels.names[code] for code in order), order.argsort()[labels.codes])
