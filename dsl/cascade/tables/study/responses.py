"""A table of responses -> runs. A run is one assessor's responses of one kind to one case, step by step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.io.amounts import read_amounts
from cascade.tables.io.cells import loose_key
from cascade.tables.io.records import Labels, Records
from cascade.text.phrases import counted, listing

COLUMNS = ("assessor", "case", "step", "kind", "truth")
KINDS = ("likelihood", "posterior")
LIKELIHOOD, POSTERIOR = 0, 1
NOT_GIVEN = "not given"
MOST_LEVELS = 20
MOST_HYPOTHESES = 100
MOST_REMARKS = 3
STRAY = 0.125


class Options(NamedTuple):
    hypotheses: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    reference: str = ""
    first_steps: int | None = None


class Responses(NamedTuple):
    """Responses are in order of run and step. `kinds` and the codes of all labels have an entry for each run."""

    assessors: Labels
    cases: Labels
    truths: Labels  # its names are the hypotheses
    groups: dict[str, Labels]
    kinds: Array
    runs: Array
    steps: Array
    values: Array  # (response, hypothesis)
    rows: Array  # where each response is in the table
    reference: int | None  # among the assessors
    remarks: tuple[str, ...]

    @property
    def starts(self) -> Array:
        return np.flatnonzero(np.diff(self.runs, prepend=-1))

    @property
    def ends(self) -> Array:
        return np.flatnonzero(np.diff(self.runs, append=-1))

    @property
    def is_reference(self) -> Array:
        is_reference: Array = self.assessors.codes == (-1 if self.reference is None else self.reference)
        return is_reference


def read_responses(records: Records, options: Options) -> Responses:
    found = {name: records.table.find(name) for name in COLUMNS}
    if missing := [name for name, column in found.items() if not column]:
        hint = f"it needs {', '.join(COLUMNS)} and a column for each hypothesis"
        raise records.fault(f"this table has no column named {listing(missing, 'or')}", hint)
    assessor, case, step, kind, truth = own = [column for column in found.values() if column]
    assessors, cases, truths = map(records.labels, (assessor, case, truth))
    kinds, steps = _kinds(records, kind), records.whole_numbers(step, 1).astype(np.int64)
    keys = (assessors.codes * len(cases.names) + cases.codes) * len(KINDS) + kinds
    _, heads, runs = np.unique(keys, return_index=True, return_inverse=True)
    order = np.lexsort((steps, runs))
    _check_steps(records, step, runs[order], steps[order], order)
    records.refuse(
        truths.codes != truths.codes[heads][runs],
        truth,
        "the truth changes within one assessor's responses to this case",
        "a case has one truth; give different cases different names",
    )

    remark = records.table.find("note")
    left_alone = {*own, remark, *(records.named(name, "--ignore") for name in options.ignored)}
    of_truths = _columns_of_truths(records, truth, truths, left_alone)
    others = [name for name in records.table.names if name not in left_alone]
    hypotheses, groups = _sort_columns(records, options, others, of_truths, heads[runs])
    hint = "every response needs one for each hypothesis, such as 0.85 or 85%"
    values = np.column_stack([records.numbers(column, hint) for column in hypotheses])
    records.refuse(
        values.max(axis=1) == 0, hypotheses[0], "this response gives every hypothesis 0", "raise one of them"
    )

    _warn_of_stray_percentages(records, hypotheses, values)

    def by_run(labels: Labels) -> Labels:
        return Labels(labels.names, labels.codes[heads])

    true_states = np.array([hypotheses.index(column) for column in of_truths])[truths.codes]
    remarks = records.labels(remark, blank=NOT_GIVEN).names if remark else ()
    return Responses(
        assessors=by_run(assessors),
        cases=by_run(cases),
        truths=by_run(Labels(tuple(map(one_line, hypotheses)), true_states)),
        groups={one_line(name): by_run(labels) for name, labels in groups.items()},
        kinds=kinds[heads],
        runs=runs[order],
        steps=steps[order],
        values=values[order],
        rows=order,
        reference=_reference(records, assessors.names, options.reference),
        remarks=tuple(text for text in remarks if text != NOT_GIVEN)[:MOST_REMARKS],
    )


def _kinds(records: Records, column: str) -> Array:
    spellings = {"likelihood": LIKELIHOOD, "pip": LIKELIHOOD, "posterior": POSTERIOR, "nonpip": POSTERIOR}
    names, codes = records.labels(column)
    kinds: Array = np.array([spellings.get(loose_key(name).removesuffix("s"), -1) for name in names])[codes]
    records.refuse(kinds < 0, column, "this is not a kind of response", f"write {listing(KINDS, 'or')}")
    return kinds


def _check_steps(records: Records, column: str, runs: Array, steps: Array, rows: Array) -> None:
    strides = np.empty_like(steps)
    strides[rows] = np.where(np.diff(runs, prepend=-1), steps, np.diff(steps, prepend=0))
    records.refuse(
        strides == 0,
        column,
        "this assessor has already given this kind of response to this case at this step",
        "remove one of the two, or give different cases different names",
    )
    if gaps := int((strides > 1).sum()):
        records.warn(
            f"steps are missing in {counted(gaps, 'place')}, the first before this row",
            "a missing likelihood adds nothing to the posterior, and no missing step counts toward a mean",
            column,
            int((strides > 1).argmax()),
        )


def _warn_of_stray_percentages(records: Records, columns: Sequence[str], values: Array) -> None:
    """Only ratios matter, so any scale will do; but 85 among numbers like 0.85 is a slip."""
    if 0 < (is_large := values > 1).mean() <= STRAY:
        row, column = np.argwhere(is_large)[0].tolist()
        hint = "it is used as written; if it is a percentage, add the % sign"
        records.warn("this number is above 1, and nearly all the others are not", hint, columns[column], row)


def _columns_of_truths(records: Records, column: str, truths: Labels, taken: set[str | None]) -> list[str]:
    found = []
    for code, name in enumerate(truths.names):
        if (own := records.table.find(name)) is None or own in taken:
            hint = "the truth is the name of a hypothesis, and each hypothesis has a column"
            raise records.fault(
                f"no column is named '{name}'", hint, column, int((truths.codes == code).argmax())
            )
        found.append(own)
    return found


def _sort_columns(
    records: Records, options: Options, names: Sequence[str], of_truths: Sequence[str], heads: Array
) -> tuple[list[str], dict[str, Labels]]:
    """Into hypotheses and groups. A hypothesis that is never true still takes its share of each posterior."""
    named = {*of_truths, *(records.named(name, "--hypothesis") for name in options.hypotheses)}
    wanted = {records.named(name, "--group") for name in options.groups}
    hypotheses, groups, unused = [], {}, []
    is_single_step = (heads == np.arange(len(heads))).all()
    for name in names:
        values = read_amounts(records.rows.frame[name]).values
        may_be_judged = not options.hypotheses and name not in wanted and np.isfinite(values).mean() > 0.5
        are_fractions = may_be_judged and np.nanmax(values) <= 1 and (values % 1 > 0).any()
        if name in named or are_fractions:
            hypotheses.append(name)
            if name not in named and (values == values[heads]).all():
                hint = "if it is a grouping, say so with --group; to confirm it, use --hypothesis"
                records.warn(f"'{name}' is taken as a hypothesis, though it is never the truth", hint, name)
            continue
        labels = records.labels(name, blank=NOT_GIVEN)
        varies = labels.codes != labels.codes[heads]
        if may_be_judged and (varies.any() or is_single_step):
            raise CallError(
                f"it is unclear what the numbers in '{one_line(name)}' are: name the column with --hypothesis, "
                "--group or --ignore"
            )
        if name in wanted:
            records.refuse(varies, name, "the group changes within a run", "give each run one group")
        if name in wanted or (not wanted and not varies.any() and len(labels.names) <= MOST_LEVELS):
            groups[name] = _in_natural_order(labels)
        else:
            unused.append(f"'{name}'")
    if not 2 <= len(hypotheses) <= MOST_HYPOTHESES:
        message = f"this table has columns for {counted(len(hypotheses), 'hypothesis', 'hypotheses')}"
        raise records.fault(
            message, f"it needs 2 to {MOST_HYPOTHESES}; --hypothesis names one that is never true"
        )
    if unused:
        records.note(f"Not used: {listing(unused, most=12)}.")
    return hypotheses, groups


def _in_natural_order(labels: Labels) -> Labels:
    """Numbers by size, then words as they first appear."""
    order = np.argsort(read_amounts(pl.Series(labels.names)).values, kind="stable")
    return Labels(tuple(labels.names[code] for code in order), order.argsort()[labels.codes])


def _reference(records: Records, assessors: Sequence[str], wanted: str) -> int | None:
    keys, key = list(map(loose_key, assessors)), loose_key(wanted or "reference")
    if key not in keys:
        if wanted:
            raise CallError(
                f"--reference {wanted}: no such assessor; the table has {listing(assessors, most=8)}"
            )
        return None
    if len(keys) == 1:
        raise records.fault("the reference is the only assessor", "add the responses to compare with it")
    return keys.index(key)
