"""The form of an expression, whatever its value: what it is made of, and whether it has a second reading."""

import re
from collections.abc import Iterator
from fractions import Fraction

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import Span
from cascade.syntax.characters import DASHES
from cascade.syntax.tree import Expression, Name, Numeral, Operation, Spread
from cascade.text.figures import in_decimal

# A number, a dash and a number, with no spaces. `1-0.9` and `100%-5%` are plainly complements.
_TIGHT_DASH = (
    r"(?<![\w.,])(?<!(?i:ci)[\s:,])(?<!(?i:ci)[:,]\s)"
    rf"(?!(?:1|1[.,]0+|100%)[-{DASHES}])[\d.,]+%?[-{DASHES}][\d.][\d.,]*%?"
)


def names_in(expression: Expression | None) -> Iterator[Name]:
    if isinstance(expression, Name):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from names_in(operand)


def is_constant(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.operator != "of" and all(map(is_constant, expression.operands))
    return isinstance(expression, Numeral)


def is_plain(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.operator in ("/", "^", "in", "negative") and all(map(is_plain, expression.operands))
    return isinstance(expression, Numeral)


def refuse_percentage(expression: Expression, what: str) -> None:
    """'100% of 50' would otherwise be read as 1 of 50."""
    if "%" in expression.span.text:
        raise fault(
            expression.span,
            f"{what} cannot be a percentage",
            "give the number of cases, as in 45 of 50 or 1 in 200, or give the percentage alone",
        )


def refuse_unclear_reach(operation: Operation) -> None:
    """`1 in 2 * 10^9` and `1/2 in 10` each have two readings, with different values."""
    left, right = operation.operands
    unclear_on_right: tuple[str, ...] = ()
    if operation.operator == "/":
        unclear_on_right = ("in", "of")
    elif left.span.text[-1].isdigit() and is_constant(left):
        unclear_on_right = ("of",)
    for side, doubtful, words in ((left, ("in", "of"), "follows"), (right, unclear_on_right, "comes before")):
        if isinstance(side, Operation) and side.operator in doubtful:
            raise fault(
                operation.span,
                f"it is unclear how far '{side.operator}' reaches",
                f"put parentheses around '{side.span.text}', or around all that {words} '{side.operator}'",
            )


def warn_of_tight_dash(span: Span, log: Log) -> None:
    """`50-60` is usually meant as a range, and `10-9` is what pasting leaves of a power."""
    if found := re.compile(_TIGHT_DASH).search(span.file.text, span.start, span.end):
        log.warn(
            Span(span.file, *found.span()),
            f"'{found[0]}' is read as a subtraction",
            "if that is meant, put spaces around the minus; a range is written 55 (50 to 60), and a power 10^-9",
        )


def lacks_percent(spread: Spread, limit: Expression) -> bool:
    """Journals print `89% (86 to 91)` and `89% (86 to 91%)`."""
    return "%" in spread.estimate.span.text and isinstance(limit, Numeral) and "%" not in limit.text


def warn_of_missing_percent(limit: Expression, value: Fraction, log: Log) -> None:
    """In `0.2% (0 to 0.5)` the limit can be read either way."""
    text = limit.span.text
    log.warn(
        limit.span,
        f"the estimate is a percentage, but the limit {text} is not read as one: it is {in_decimal(100 * value)}%",
        f"write {text}% if that is meant; if not, write all three numbers in the same way",
    )
