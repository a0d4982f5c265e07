"""A table of responses -> runs. A run is one assessor's responses of one kind to one case, step by step."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.identifiers import identifiers
from cascade.tables.io.amounts import has_percent_sign
from cascade.tables.io.cells import loose_key
from cascade.tables.io.records import Labels, Records
from cascade.tables.study.columns import (
    NOT_GIVEN,
    RunIndex,
    chosen_groups,
    evident_groups,
    never_true_hypotheses,
)
from cascade.tables.study.priors import priors_of, read_priors
from cascade.text.phrases import counted, listing

COLUMNS = ("assessor", "case", "step", "kind", "truth")
KINDS = ("likelihood", "posterior")
LIKELIHOOD, POSTERIOR = 0, 1
MOST_HYPOTHESES = 100
# Up to this share of numbers above 1, a table is taken to be one of fractions.
STRAY = 0.125
_NUMBER_HINT = "every response needs one for each hypothesis, such as 0.85 or 85%"


class StudyOptions(NamedTuple):
    hypotheses: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    reference: str = ""
    first_steps: int | None = None
    priors: tuple[str, ...] = ()  # each as NAME=VALUE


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
    priors: tuple[Fraction, ...]  # of the hypotheses
    are_priors_given: bool

    @property
    def log_priors(self) -> Array:
        return np.array([math.log(prior.numerator) - math.log(prior.denominator) for prior in self.priors])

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


def read_responses(records: Records, options: StudyOptions) -> Responses:
    found = {name: records.table.find(name) for name in COLUMNS}
    if missing := [name for name, column in found.items() if not column]:
        hint = f"it needs {', '.join(COLUMNS)} and a column for each hypothesis"
        raise records.fault(f"this table has no column named {listing(missing, 'or')}", hint)
    assessor, case, step, kind, truth = own = [column for column in found.values() if column]
    assessors, cases = identifiers(records, assessor), identifiers(records, case)
    truths = records.labels(truth)
    kinds, steps = _kinds(records, kind), records.whole_numbers(step, 1).astype(np.int64)
    keys = (assessors.codes * len(cases.names) + cases.codes) * len(KINDS) + kinds
    _, heads, runs = np.unique(keys, return_index=True, return_inverse=True)
    order = np.lexsort((steps, runs))
    _check_steps(records, step, runs[order], steps[order], order)
    _refuse_lost_likelihoods(records, step, runs, cases.codes, steps, kinds)
    records.refuse(
        truths.codes != truths.codes[heads][runs],
        truth,
        "the truth changes within one assessor's responses to this case",
        "a case has one truth; give different cases different names",
    )

    reference = _reference(records, assessors.names, options.reference)
    is_reference = assessors.codes == (-1 if reference is None else reference)
    index = RunIndex(heads[runs], assessors.codes, cases.codes, kinds == POSTERIOR, is_reference)
    ignored = {records.named(name, "--ignore") for name in options.ignored}
    remark = records.table.find("note")
    others = [name for name in records.table.names if name not in {*own, remark, *ignored}]
    of_truths = _columns_of_truths(records, truth, truths, others)
    priors = read_priors(records, options.priors)
    hypotheses, groups = _sort_columns(
        records, options, index, others, Labels(of_truths, truths.codes), priors
    )
    values = np.column_stack([records.numbers(column, _NUMBER_HINT) for column in hypotheses])
    records.refuse(
        values.max(axis=1) == 0, hypotheses[0], "this response gives every hypothesis 0", "raise one of them"
    )
    _refuse_mixed_scales(records, hypotheses, values, index.is_posterior)

    def by_run(labels: Labels) -> Labels:
        return Labels(labels.names, labels.codes[heads])

    true_states = np.array([hypotheses.index(column) for column in of_truths])[truths.codes]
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
        reference=reference,
        remarks=_remarks(records, remark) if remark and remark not in ignored else (),
        priors=priors_of(hypotheses, priors),
        are_priors_given=bool(priors),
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
            "no missing step counts toward a mean; if the rows were lost, put them back",
            column,
            int((strides > 1).argmax()),
        )


def _refuse_lost_likelihoods(
    records: Records, column: str, runs: Array, cases: Array, steps: Array, kinds: Array
) -> None:
    """Other responses show that there was a datum, and without it every later posterior of the run is wrong."""
    frame = pl.DataFrame({"run": runs, "case": cases, "step": steps})
    skipped = pl.col("step").rank("dense").over("case") > pl.col("step").rank("dense").over("run")
    records.refuse(
        frame.select(skipped).to_series().to_numpy() & (kinds == LIKELIHOOD),
        column,
        "this assessor's likelihoods lack an earlier step of this case, so this posterior cannot be calculated",
        "put that row back, or correct its assessor and case; if the datum was passed over, give every hypothesis "
        "the same number in it",
    )


def _refuse_mixed_scales(
    records: Records, columns: Sequence[str], values: Array, is_posterior: Array
) -> None:
    """Only the ratios in a row matter, so any scale will do; but 85 beside 0.1 or 10% is a slip."""
    has_sign = np.column_stack([has_percent_sign(records.rows.frame[name]) for name in columns])
    is_large = (values > 1) & ~has_sign
    is_slip = is_large & has_sign.any(axis=1, keepdims=True)
    if is_large.mean() <= STRAY:
        # A likelihood may be a density, which can be a little above 1.
        is_like_a_percentage = is_posterior[:, None] | (values % 1 == 0) | (values > 10)
        has_fraction = ((values > 0) & (values < 1)).any(axis=1, keepdims=True)
        is_slip |= is_large & is_like_a_percentage & has_fraction
    for name, is_wrong in zip(columns, is_slip.T, strict=True):
        records.refuse(
            is_wrong,
            name,
            "this number is above 1, among fractions or percentages",
            "if it is a percentage, add the % sign; if it is meant, divide the whole row by it",
        )


def _columns_of_truths(records: Records, column: str, truths: Labels, free: Sequence[str]) -> tuple[str, ...]:
    found = []
    for code, name in enumerate(truths.names):
        if (own := records.table.find(name)) is None or own not in free:
            hint = "the truth is the name of a hypothesis, and each hypothesis has a column"
            raise records.fault(
                f"no column is named '{name}'", hint, column, int((truths.codes == code).argmax())
            )
        found.append(own)
    return tuple(found)


def _sort_columns(
    records: Records,
    options: StudyOptions,
    index: RunIndex,
    names: Sequence[str],
    truths: Labels,
    with_priors: Collection[str],
) -> tuple[list[str], dict[str, Labels]]:
    """Into hypotheses and groups. `truths` has the column of each row's true hypothesis."""
    named = {*with_priors, *(records.named(name, "--hypothesis") for name in options.hypotheses)}
    wanted = {records.named(name, "--group") for name in options.groups}
    known = {*named, *truths.names}
    if misplaced := sorted((named | wanted).difference(names) | (known & wanted)):
        raise CallError(f"the column '{one_line(misplaced[0])}' is given two uses; check the options")
    if not named:
        true_columns = np.column_stack([records.numbers(name, _NUMBER_HINT) for name in truths.names])
        on_truth = true_columns[np.arange(len(true_columns)), truths.codes]
        unknown = [name for name in names if name not in known | wanted]
        known.update(never_true_hypotheses(records, index, sorted(known), on_truth, unknown))
    hypotheses = [name for name in names if name in known]
    if not 2 <= len(hypotheses) <= MOST_HYPOTHESES:
        message = f"this table has columns for {counted(len(hypotheses), 'hypothesis', 'hypotheses')}"
        raise records.fault(
            message, f"it needs 2 to {MOST_HYPOTHESES}; --hypothesis names one that is never true"
        )
    rest = [name for name in names if name not in known]
    if wanted:
        groups = chosen_groups(records, index, [name for name in rest if name in wanted])
    else:
        groups = evident_groups(records, index, rest)
    records.note_unused([name for name in rest if name not in groups])
    return hypotheses, groups


def _remarks(records: Records, column: str) -> tuple[str, ...]:
    """Only a note on the whole table is shown. Those on single responses are the experimenter's own."""
    names = records.labels(column, blank=NOT_GIVEN).names
    written = [name for name in names if name != NOT_GIVEN]
    if written and len(names) == 1:
        return (names[0],)
    if written:
        records.note(f"Not shown: '{column}', which is not one note on every row.")
    return ()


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
