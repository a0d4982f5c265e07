"""Whether a number, and its limits, can be what its role needs."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction

from cascade.diagnostics.messages import CaseError, fault
from cascade.model.quantities import Number, inputs_of
from cascade.model.roles import Domain
from cascade.model.uncertainty import Interval, Limits
from cascade.syntax.characters import DASHES
from cascade.text.figures import in_decimal


def check_domain(number: Number) -> None:
    if not _is_within(number.value, number.identity.role.domain):
        raise _out_of_range(number)
    if number.is_uncertain:
        _check_limits(number)


def _is_within(value: Fraction, domain: Domain) -> bool:
    """The commonest case is in whole numbers, which compare ten times as fast as fractions."""
    return 0 <= value.numerator <= value.denominator if domain is Domain.PROBABILITY else domain.holds(value)


def probability_inputs(written: Iterable[Number], arguments: Collection[Number]) -> frozenset[Number]:
    """The inputs that are used as a probability, or are within 0 to 1 and part of one without being `arguments`."""
    probabilities = [each for each in written if each.role.domain is Domain.PROBABILITY]
    found = {each for each in probabilities if each.is_input}
    formulas = [each for each in probabilities if each not in found]
    aliased = {each.unaliased for each in formulas}
    for number in inputs_of(formulas):
        ends = number.uncertainty.ends if number.uncertainty else (number.value,)
        is_a_part = number in aliased or number not in arguments
        if number.role.domain is Domain.PROBABILITY or (is_a_part and all(0 <= end <= 1 for end in ends)):
            found.add(number)
    return frozenset(found)


def _check_limits(number: Number) -> None:
    meant = number.unaliased
    if isinstance(meant, Number) and isinstance(meant.uncertainty, Limits | Interval):
        domain = number.role.domain
        if not (domain.holds(meant.uncertainty.low) and domain.holds(meant.uncertainty.high)):
            raise fault(
                meant.span,
                f"these limits go outside what {number.name} can be",
                f"each limit must be {domain.value}",
            )


def _out_of_range(number: Number) -> CaseError:
    role, text = number.role, number.span.text
    hint, related = f"give a value that is {role.domain.value}", []
    if re.fullmatch(rf"[\d.,%]+\s*[-{DASHES}]\s*[\d.,%]+", text):
        hint = "a dash subtracts; a range follows a best estimate, as in 0.8 (0.7 to 0.9)"
    elif re.search(r"\bof\b[^()]*[-+]", text):
        hint = "if the total is a sum, put it in parentheses, as in 9 of (9 + 1)"
    elif (
        role.domain is Domain.PROBABILITY
        and text[-1].isdigit()
        and 1 < number.value <= 100
        and number.is_input
    ):
        hint = f"if this is a percentage, write {text}%"
    elif number.operands:
        parameters = [
            each
            for each in (*number.operands, *inputs_of([number]))
            if isinstance(each, Number) and each.parameter
        ]
        related = [
            (each.span, f"'{each.parameter}' is {in_decimal(each.value)}")
            for each in dict.fromkeys(parameters)
        ]
    message = f"{number.name} must be {role.domain.value}, but it is {in_decimal(number.value)}"
    return fault(number.span, message, hint, *related[:3])
