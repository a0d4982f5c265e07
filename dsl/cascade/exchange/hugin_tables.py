"""Hugin's potentials -> tables, as Hugin would compile them: generated from expressions, and normalised."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from cascade.diagnostics.messages import Log, fault
from cascade.exchange.bayes_network import NodeKind, NodeRow
from cascade.exchange.decimals import DIGITS_WRITTEN, any_number, left_of_one, sum_of, weight
from cascade.exchange.declared_nodes import DeclaredNodes, Word, quoted_names
from cascade.exchange.hugin_attributes import Attributes
from cascade.exchange.hugin_expressions import ExpressionError, Value
from cascade.exchange.hugin_models import Work, model_table, model_values
from cascade.exchange.rounding import ALWAYS_ROUNDING
from cascade.syntax.numerals import MOST_DIGITS
from cascade.text.figures import rounded
from cascade.text.phrases import counted

_REGENERATE = "have Hugin generate the table and save it too"


class HuginTables:
    def __init__(self, declared: DeclaredNodes, nodes: Mapping[str, Attributes], log: Log) -> None:
        self._declared, self._nodes, self._log = declared, nodes, log
        self._work = Work()
        self._generated: list[Word] = []
        self._rescaled: list[tuple[str, NodeRow]] = []

    def add(self, name: Word, parents: Sequence[Word], potential: Attributes) -> None:
        if self._declared.is_utility(name):
            self._add_utility(name, parents, potential)
        # A decision's potential is a policy, and a case fixes the decision or weighs each of its states.
        elif self._declared.node(name).kind != "decision":
            self._declared.set_table(name, parents, *self._table(name, parents, potential))

    def warn_of_changes(self) -> None:
        if self._generated:
            self._log.warn(
                self._generated[0].span,
                f"the expressions of {quoted_names(name.text for name in self._generated)} became tables",
                "the probabilities are the same, but the case does not keep the formulas",
            )
        if self._rescaled:
            self._log.warn(
                max((row for _, row in self._rescaled), key=lambda row: abs(row.total - 1)).span,
                f"{counted(len(self._rescaled), 'row')} of {quoted_names(name for name, _ in self._rescaled)} "
                "did not add up to 1, so each number is divided by its row's total",
                "Hugin does the same; make sure that none is a slip, or a row of ones that was never filled in",
            )

    def _model_values(self, name: Word, parents: Sequence[Word], potential: Attributes) -> list[Value]:
        sizes = [len(states) for states in self._declared.states_of(name, parents)]
        return model_values(
            potential, {each.text: self._nodes[each.text] for each in parents}, sizes, self._work
        )

    def _add_utility(self, name: Word, parents: Sequence[Word], potential: Attributes) -> None:
        """One without a table is left without, which keeps it from becoming a payoff."""
        count = self._declared.row_count(name, parents)
        if "model_data" in potential:
            try:
                values = self._model_values(name, parents, potential)
            except ExpressionError:
                return
            numbers = [rounded(value, DIGITS_WRITTEN) for value in values if isinstance(value, Fraction)]
            if len(numbers) == count:
                self._declared.set_utility(name, parents, numbers)
        elif cells := potential.numbers("data", any_number):
            self._declared.set_utility(name, parents, [cell.value for cell in cells])

    def _table(
        self, name: Word, parents: Sequence[Word], potential: Attributes
    ) -> tuple[list[NodeRow], NodeKind]:
        count = self._declared.row_count(name, parents)
        if "model_data" not in potential:
            return self._normalised(name, self._saved(name, potential, count)), "table"
        try:
            values = self._model_values(name, parents, potential)
            rows, kind = model_table(values, self._nodes[name.text], name.span)
        except ExpressionError as reason:
            return self._saved_instead(name, potential, count, reason), "table"
        if "data" in potential:
            _check_agreement(name, rows, self._saved(name, potential, count))
        self._generated.append(name)
        return rows, kind

    def _saved(self, name: Word, potential: Attributes, count: int) -> list[NodeRow]:
        return self._declared.rows(name, potential.numbers("data", weight), count)

    def _saved_instead(
        self, name: Word, potential: Attributes, count: int, reason: ExpressionError
    ) -> list[NodeRow]:
        problem = f"the table of '{name.text}' cannot be generated from its expressions: {reason}"
        if "data" not in potential or _is_placeholder(saved := self._saved(name, potential, count)):
            raise fault(name.span, problem, _REGENERATE)
        self._log.warn(
            name.span,
            f"{problem}; the table saved beside them is used instead",
            "make sure that Hugin generated the table after the expressions last changed",
        )
        return self._normalised(name, saved)

    def _normalised(self, name: Word, written: list[NodeRow]) -> list[NodeRow]:
        rows = [row if _adds_up(row.values) else row._replace(total=sum_of(row.values)) for row in written]
        rescaled = [row for row in rows if row.total != 1]
        if rescaled and _is_transposed(rows):
            raise fault(
                rescaled[0].span,
                f"the numbers of '{name.text}' add up to 1 only if its own state changes slowest",
                "in a NET file it changes fastest; check the tool that wrote the file",
            )
        for row in rescaled:
            _check_weights(name, row)
        self._rescaled += [(name.text, row) for row in rescaled]
        return rows


def _adds_up(values: Sequence[Decimal]) -> bool:
    return abs(left_of_one(values)) <= ALWAYS_ROUNDING


def _check_weights(name: Word, row: NodeRow) -> None:
    if ")" in re.sub("%.*", "", row.span.text):
        raise fault(
            row.span,
            f"the parentheses do not group the numbers of '{name.text}' by its {len(row.values)} states",
            "put one row in each innermost pair",
        )
    if not row.total:
        raise fault(row.span, f"this row of '{name.text}' is all 0", "give its probabilities")
    # A quotient has the digits of both its numbers.
    if len(f"{row.total:f}") > MOST_DIGITS // 2:
        raise fault(
            row.span, f"this row of '{name.text}' has too many digits to be normalised", "shorten them"
        )


def _is_placeholder(rows: Sequence[NodeRow]) -> bool:
    """Hugin fills a new table with ones."""
    return all(value == 1 for row in rows for value in row.values)


def _is_transposed(rows: Sequence[NodeRow]) -> bool:
    flat = [value for row in rows for value in row.values]
    return all(_adds_up(flat[start :: len(rows)]) for start in range(len(rows)))


def _check_agreement(name: Word, generated: Sequence[NodeRow], saved: Sequence[NodeRow]) -> None:
    if _is_placeholder(saved):
        return
    for ours, theirs in zip(generated, saved, strict=True):
        total = sum_of(theirs.values)
        pairs = zip(ours.values, theirs.values, strict=True)
        if not total or any(abs(one / ours.total - other / total) > ALWAYS_ROUNDING for one, other in pairs):
            raise fault(
                theirs.span,
                f"this row of '{name.text}' is not what its expressions give",
                "have Hugin generate the table again, or remove 'data' or 'model_data'",
            )
