"""A case's cells in floats or in logarithms, and the one rule for which to use."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import prod

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, REALS, SAFE, Arithmetic, Array
from cascade.inference.floats import as_float, natural_logs
from cascade.inference.rules import Rule
from cascade.inference.terms import Term
from cascade.inference.variants import Cells, Variants
from cascade.model.quantities import exact_values


class InLogarithms:
    """The valuation that is always right."""

    arithmetic: Arithmetic = LOGARITHMS

    def __init__(self, variants: Variants, rules: Sequence[Rule] | Mapping[int, Rule] = ()) -> None:
        self.variants = variants
        self._rules = rules
        self._on_nodes: dict[tuple[int, ...], Variants] = {}

    def stack(self, terms: Sequence[Term]) -> Array:
        if self.variants.is_as_written and not any(term.piece or term.is_unbounded for term in terms):
            probabilities = exact_values([cell for term in terms for cell in term.cells])
            return self._converted(probabilities).reshape(len(terms), -1, 1)
        return _stacked([self._table(term) for term in terms], self.arithmetic)

    def _converted(self, probabilities: Sequence[Fraction]) -> Array:
        return natural_logs(probabilities)

    def to_logs(self, result: Array, steps: Sequence[int] | None = None) -> Array:
        """With `steps`, the result's axis before the columns is a sequence."""
        return result

    def _table(self, term: Term) -> Cells:
        return self._cells(term, in_logs=True)

    def _cells(self, term: Term, *, in_logs: bool) -> Cells:
        if term.piece is None:
            return self.variants.cells(term, in_logs=in_logs)
        rules = [self._rules[index] for index in term.piece.rules]
        if term.piece.whole is None:
            log_weights = rules[0].log_weights[:, None]
            return log_weights if in_logs else np.exp(log_weights)
        if term.piece.rules not in self._on_nodes:
            self._on_nodes[term.piece.rules] = self.variants.on_nodes(rules)
        cells = self._on_nodes[term.piece.rules].cells(term, in_logs=in_logs)
        sizes = [rule.size for rule in rules]
        table = np.empty((len(cells), *sizes, _width(cells)))
        for index, cell in enumerate(cells):
            table[index] = cell
        # A node at which some number is invalid has no weight, and must not spoil the others with a nan.
        table[~((table < np.inf) & (table >= (-np.inf if in_logs else 0)))] = -np.inf if in_logs else 0
        return table.reshape(len(cells) * prod(sizes), -1)


class InFloats(InLogarithms):
    """Several times faster, and right unless a result comes near underflow.

    No cell is above 1: an unbounded term is divided by its largest, which `to_logs` puts back.
    """

    arithmetic: Arithmetic = REALS

    def __init__(self, variants: Variants, rules: Sequence[Rule] | Mapping[int, Rule] = ()) -> None:
        super().__init__(variants, rules)
        self._log_scales: dict[int, tuple[int, Array]] = {}

    def _converted(self, probabilities: Sequence[Fraction]) -> Array:
        return np.array(list(map(as_float, probabilities)))

    def _table(self, term: Term) -> Cells:
        if not term.is_unbounded:
            return self._cells(term, in_logs=False)
        logs = _stacked([self._cells(term, in_logs=True)], LOGARITHMS)[0]
        peak = logs.max(axis=0)
        peak = np.where(np.isfinite(peak), peak, 0)
        self._log_scales[id(term)] = term.step, peak
        scaled: Array = np.exp(logs - peak)
        return scaled

    def to_logs(self, result: Array, steps: Sequence[int] | None = None) -> Array:
        """nan where the result is too near underflow to be trusted."""
        logs: Array = np.log(np.where(result >= SAFE, result, np.nan))
        if steps is None or not self._log_scales:
            return logs + sum(scale for _, scale in self._log_scales.values())
        by_step = np.zeros((1 + max(steps[-1], *(step for step, _ in self._log_scales.values())), 1))
        for step, scale in self._log_scales.values():
            by_step[step] += scale
        logs += by_step.cumsum(axis=0)[list(steps)]
        return logs


def floats_then_logarithms(
    run: Callable[[InLogarithms], Array],
    parts: Sequence[Variants],
    rules: Sequence[Rule] = (),
    *,
    skips_floats: bool = False,
) -> Array:
    """`run` gives logarithms, with an axis of columns last. A column that floats leave nan is done again.

    Once a whole part has needed that, the later ones go straight to logarithms. Nothing is remembered beyond
    this call, so a result never depends on what was asked before.
    """
    found = []
    with np.errstate(all="ignore"):
        for variants in parts:
            logs = _in_columns(
                run((InLogarithms if skips_floats else InFloats)(variants, rules)), variants.count
            )
            if not skips_floats and np.isnan(logs).any():
                doubtful = np.flatnonzero(np.isnan(logs).reshape(-1, variants.count).any(axis=0))
                logs[..., doubtful] = run(InLogarithms(variants.part(doubtful), rules))
                skips_floats = len(doubtful) == variants.count
            found.append(logs)
    return found[0] if len(found) == 1 else np.concatenate(found, axis=-1)


def _in_columns(logs: Array, count: int) -> Array:
    return logs if logs.shape[-1] == count else logs.repeat(count, axis=-1)


def _width(table: Cells) -> int:
    if isinstance(table, np.ndarray):
        return int(table.shape[-1])
    return max([cell.shape[-1] for cell in table if isinstance(cell, np.ndarray) and cell.ndim], default=1)


def _stacked(tables: Sequence[Cells], arithmetic: Arithmetic) -> Array:
    """As (term, cell, column). Where some terms vary, only their product is needed, so the others become one."""
    if not any(
        isinstance(table, np.ndarray) or any(isinstance(c, np.ndarray) for c in table) for table in tables
    ):
        return np.array(tables, dtype=float)[..., None]
    widths = list(map(_width, tables))
    if (width := max(widths)) > 1 and widths.count(1) > 1:
        steady = _stacked(
            [table for table, each in zip(tables, widths, strict=True) if each == 1], arithmetic
        )
        tables = [
            arithmetic.product(steady),
            *(table for table, each in zip(tables, widths, strict=True) if each > 1),
        ]
    stack = np.empty((len(tables), len(tables[0]), width))
    for layer, table in zip(stack, tables, strict=True):
        if isinstance(table, np.ndarray):
            layer[:] = table
        else:
            for index, cell in enumerate(table):
                layer[index] = cell
    return stack
