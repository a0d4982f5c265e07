"""Rows that miss 1: by rounding, which `rest` takes up, or by more, which is a mistake in the file."""

from decimal import Decimal

from cascade.diagnostics.messages import Log, fault
from cascade.exchange.bayes_network import BayesNetwork, NodeRow
from cascade.exchange.decimals import decimal_text, largest_of, last_place, left_of_one
from cascade.exchange.declared_nodes import quoted_names
from cascade.text.phrases import counted

# Tools compute in single precision or print few significant digits, whatever places their files show.
ALWAYS_ROUNDING = Decimal("0.0001")
NEVER_ROUNDING = Decimal("0.02")


def rest_position(row: NodeRow) -> int | None:
    return largest_of(row.values) if row.total == 1 and left_of_one(row.values) else None


def probabilities(row: NodeRow) -> tuple[Decimal, ...]:
    """With the rounding taken up, as `rest` would."""
    if (position := rest_position(row)) is None:
        return row.values
    before, after = row.values[:position], row.values[position + 1 :]
    return *before, left_of_one([*before, *after]), *after


def check_sums(network: BayesNetwork, log: Log) -> None:
    rounded: list[tuple[Decimal, str, NodeRow]] = []
    for node in network.nodes:
        for row in node.rows:
            if row.total != 1 or not (gap := left_of_one(row.values)):
                continue
            if not _is_rounding(abs(gap), row):
                log.add(
                    fault(
                        row.span,
                        f"this row of '{node.name}' adds up to {decimal_text(1 - gap)}, "
                        "which is too far from 1 to be rounding",
                        "only Hugin's rows are rescaled: correct it, or normalise it in the tool that made it",
                    )
                )
                break
            rounded.append((abs(gap), node.name, row))
    if rounded:
        gap, _, worst = max(rounded, key=lambda each: each[0])
        names = quoted_names(name for _, name, _ in rounded)
        log.warn(
            worst.span,
            f"{counted(len(rounded), 'row')} of {names} missed 1 by rounding, by at most {gap:.2g}",
            "the largest number of each takes up the difference; a table has it as 'rest', with the original "
            "in a comment",
        )


def _is_rounding(gap: Decimal, row: NodeRow) -> bool:
    """Each number can be out by up to half a unit in the last place that the row uses."""
    half_unit = Decimal("0.5").scaleb(min(map(last_place, row.values)))
    is_small = gap <= ALWAYS_ROUNDING or (gap <= NEVER_ROUNDING and gap < half_unit * len(row.values))
    return is_small and gap < max(row.values)
