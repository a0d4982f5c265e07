"""Generating a table from Hugin's `model_nodes` and `model_data`."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import lcm, prod

from cascade.diagnostics.messages import CaseError
from cascade.diagnostics.spans import Span
from cascade.exchange.bayes_network import NodeKind, NodeRow
from cascade.exchange.decimals import DIGITS_WRITTEN, decimal_row
from cascade.exchange.grammars import parse_blocks
from cascade.exchange.hugin_attributes import Attributes
from cascade.exchange.hugin_expressions import (
    Binomial,
    ExpressionError,
    StateWeights,
    Value,
    number,
    value_of,
)

# Characters of expressions in a network, counted for each row that uses them.
MOST_WORK = 30_000_000


class Work:
    def __init__(self) -> None:
        self._left = MOST_WORK

    def spend(self, amount: int) -> None:
        if amount > self._left:
            raise ExpressionError("they are too long for so many rows")
        self._left -= amount


def model_values(
    potential: Attributes, parents: Mapping[str, Attributes], sizes: Sequence[int], work: Work
) -> list[Value]:
    """One for each combination of the parents' states. Raises ExpressionError."""
    span = potential.spans["model_data"]
    try:
        expressions = parse_blocks(span.file, "hugin_model", "as an expression", span)
    except CaseError as error:
        place = error.diagnostics[0]
        raise ExpressionError(f"it cannot be read at line {place.line}, column {place.column}") from None
    model_nodes = potential.items("model_nodes")
    if len(set(model_nodes) & parents.keys()) < len(model_nodes):
        raise ExpressionError("its model_nodes are not among its parents")
    selecting = [list(parents).index(name) for name in model_nodes]
    if len(expressions) != prod(sizes[position] for position in selecting):
        raise ExpressionError("there is not one for each combination of its model_nodes")
    work.spend(prod(sizes) * (span.end - span.start) // len(expressions))
    chosen = dict(zip(product(*(range(sizes[position]) for position in selecting)), expressions, strict=True))
    values = {name: _state_values(node) for name, node in parents.items()}

    def value_in(states: tuple[int, ...]) -> Value:
        expression = chosen[tuple(states[position] for position in selecting)]
        given = zip(parents, states, strict=True)
        return value_of(expression, {name: values[name][state] for name, state in given if values[name]})

    try:
        return [value_in(states) for states in product(*map(range, sizes))]
    except RecursionError:
        raise ExpressionError("it is nested too deeply") from None


def _state_values(node: Attributes) -> Sequence[Value]:
    """Empty for intervals, which Hugin samples, so that no exact table would be the same as its own."""
    labels = node.items("states")
    match node.text("subtype"):
        case "" | "label":
            return labels
        case "boolean" if labels in (["false", "true"], ["", ""]):
            return [False, True]
        case "number" if len(node.items("state_values")) == len(labels):
            return [number(text) for text in node.items("state_values")]
    return []


def model_table(values: Sequence[Value], node: Attributes, span: Span) -> tuple[list[NodeRow], NodeKind]:
    states = _state_values(node)
    if not states:
        raise ExpressionError("the node is not labelled, numbered or Boolean")
    # With its type, since True equals 1.
    distinct = {(type(value), value): value for value in values}
    rows = {key: _row(_weights(value, states), span) for key, value in distinct.items()}
    is_random = any(issubclass(kind, StateWeights | Binomial) for kind, _ in rows)
    return [rows[type(value), value] for value in values], "table" if is_random else "deterministic"


def _weights(value: Value, states: Sequence[Value]) -> Sequence[Fraction]:
    if isinstance(value, StateWeights):
        if len(value.weights) != len(states) or min(value.weights) < 0 or not any(value.weights):
            raise ExpressionError("a Distribution does not give a probability to each state")
        return value.weights
    if isinstance(value, Binomial):
        is_numbered = isinstance(states[0], Fraction) and list(states) == list(range(len(states)))
        if not is_numbered or value.trials >= len(states):
            raise ExpressionError(f"a Binomial needs the numbered states 0 to {value.trials}")
        return [value.probability_of(successes) for successes in range(len(states))]
    matches = [Fraction(type(state) is type(value) and state == value) for state in states]
    if sum(matches) != 1:
        raise ExpressionError(f"it gives '{str(value)[:40]}', which is not one of the states")
    return matches


def _row(weights: Sequence[Fraction], span: Span) -> NodeRow:
    """Decimals if they are exact, or else fractions if those are short."""
    total = sum(weights)
    exact = [weight / total for weight in weights]
    decimals, common = decimal_row(exact), lcm(*(each.denominator for each in exact))
    if list(decimals) == exact or common > 10**DIGITS_WRITTEN:
        return NodeRow(decimals, span)
    return NodeRow(tuple(Decimal(int(each * common)) for each in exact), span, Decimal(common))
