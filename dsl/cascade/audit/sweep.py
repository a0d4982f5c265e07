"""Λ over the range of one or two inputs."""

import csv
import io
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.probing import held_at
from cascade.audit.sensitivity import input_ranges
from cascade.compile.settings import number_to_move, read_plain_number
from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.inference.evaluation import Evaluation
from cascade.inference.floats import as_float
from cascade.inference.outcomes import Outcomes
from cascade.inference.variants import Variants
from cascade.model.quantities import Number, inputs_of
from cascade.model.roles import Role
from cascade.text.phrases import listing

MOST_POINTS = 250_000


class Axis(NamedTuple):
    number: Number
    values: Array

    @property
    def now(self) -> float:
        return as_float(self.number.value)


class Sweep(NamedTuple):
    """The outcomes have a column for each combination of values, the last axis changing fastest."""

    evaluation: Evaluation
    axes: tuple[Axis, ...]
    outcomes: Outcomes

    def to_csv(self) -> str:
        """A result is blank where the values are invalid together, or the ratio is undefined."""
        case = self.evaluation.case
        names = [each.name.replace(" ", "_") for each in case.hypotheses]
        header = [*(axis.number.name for axis in self.axes), *(f"log10_ratio_{name}" for name in names[1:])]
        columns = [*_grid(self.axes), *self.outcomes.ratios]
        if case.priors != "none":
            header += [f"p_{name}" for name in names]
            columns += [*np.exp(self.outcomes.posterior)]
        text = io.StringIO()
        rows = (
            ["" if math.isnan(cell) else f"{cell:.15g}" for cell in row]
            for row in np.array(columns).T.tolist()
        )
        csv.writer(text, lineterminator="\n").writerows([header, *rows])
        return text.getvalue()


def _grid(axes: Sequence[Axis]) -> list[Array]:
    return [each.ravel() for each in np.meshgrid(*(axis.values for axis in axes), indexing="ij")]


def sweep(evaluation: Evaluation, wanted: Sequence[str], points: int) -> Sweep:
    """Each of `wanted` is an input's name, as the audit gives it, and may end in =LOW:HIGH."""
    if points ** len(wanted) > MOST_POINTS:
        raise CallError(f"a sweep may have up to {MOST_POINTS:,} points in all")
    dependence = Dependence(evaluation)
    axes = tuple(_axis(dependence, each, points) for each in wanted)
    if len({axis.number for axis in axes}) < len(axes):
        raise CallError("name two different inputs")
    values = dict(zip((axis.number for axis in axes), _grid(axes), strict=True))
    return Sweep(
        evaluation, axes, held_at(evaluation.compiled, Variants(evaluation.case, points ** len(axes), values))
    )


def _axis(dependence: Dependence, wanted: str, points: int) -> Axis:
    name, _, span = wanted.rpartition("=")
    if not name or '"' in span:  # a quoted state may hold the sign
        name, span = wanted, ""
    number = number_to_move(dependence.case, name)
    if number not in dependence.position:
        parts = [f"'{each.identity.label}'" for each in inputs_of([number]) if each in dependence.position]
        if parts:
            raise CallError(f"'{name}' follows from other numbers; sweep {listing(parts, 'or', most=4)}")
        if number.role is Role.WEIGHT:
            raise CallError(
                f"'{name}' bears only on its contrast; add --contrast \"{number.identity.owner}\""
            )
        raise CallError(f"'{name}' is a payoff, a whole power, a count or a threshold, so it cannot be swept")
    least, most = dependence.valid_range(number)
    if span:
        try:
            low, high = map(read_plain_number, span.split(":"))
        except ValueError:
            raise CallError(f"cannot read the range in '{wanted}': write it as in {name}=0.1:0.5") from None
        if not (least <= low < high <= most and math.isfinite(high - low)):
            raise CallError(f"the range of '{name}' must rise, and stay from {least:g} to {most:g}")
    elif not number.uncertainty and math.isfinite(most - least):
        low, high = least, most
    else:
        low, high = input_ranges(dependence)[:, dependence.position[number]].tolist()
    if not (low < high and math.isfinite(high - low)):
        raise CallError(f"'{name}' has no range to sweep; give one as in {name}=0.1:0.5")
    return Axis(number, np.linspace(low, high, points))
