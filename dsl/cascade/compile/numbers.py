"""Expressions as written -> quantities, with each written number recorded once."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from types import MappingProxyType
from typing import NamedTuple

from cascade.compile.budget import ORDINARY_WORDING, Budget, Resource
from cascade.compile.domains import check_domain
from cascade.compile.exact_values import bits_of
from cascade.compile.expressions import (
    is_constant,
    is_plain,
    lacks_percent,
    names_in,
    refuse_percentage,
    warn_of_missing_percent,
    warn_of_tight_dash,
)
from cascade.compile.names import Names
from cascade.compile.notation import notation_of
from cascade.compile.operations import applied
from cascade.diagnostics.messages import CaseError, Log, already_reported, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Notation
from cascade.model.quantities import Number, Quantity, combine, complement, named, numbers_in, uncertain
from cascade.model.roles import Domain, Identity, Role
from cascade.model.uncertainty import Counts, Interval, Limits, Uncertainty
from cascade.syntax.numerals import read_numeral
from cascade.syntax.tree import Expression, Name, Numeral, Operation, Spread
from cascade.text.figures import in_decimal
from cascade.text.phrases import chain_of

ORDINARY_BITS = (10**100).bit_length()
LARGEST_COUNT = 10**15
_CERTAINTY_HINT = (
    "'always' and 'never' stand only for a whole row, a cause or a binomial's rate, "
    "and 'never' for a state or a mean count; write 1 or 0"
)


class Setting(NamedTuple):
    """Another value for a number. If it `is_optional`, a CONCESSION input chooses it or the earlier one."""

    value: Expression
    basis: str
    is_optional: bool = False


# A later setting of a number takes the place of an earlier one.
Settings = Mapping[Identity, tuple[Setting, ...]]
NO_SETTINGS: Settings = MappingProxyType({})


class Numbers:
    """Reads every expression of a case. The parameters are read first, whatever their order in the file."""

    def __init__(self, names: Names, log: Log, budget: Budget, settings: Settings) -> None:
        self.budget = budget
        self.log = log
        self.settings = settings
        self.written: list[Number] = []
        self.closed_rows: list[tuple[Quantity, ...]] = []
        self.powers: list[Quantity] = []
        self.arguments: list[Quantity] = []  # of functions that are on another scale than their result
        self.ratio_gaps: dict[tuple[Quantity, Quantity], Number] = {}
        # Of the parameters as the file writes them: a setting changes a value, and never a scale.
        self.notations: dict[str, Notation] = {}
        self._names = names
        self._parameters: dict[str, Number] = {}
        self._terms_seen: Counter[tuple[Identity, str]] = Counter()
        self._read_parameters()

    def _read_parameters(self) -> None:
        declared = {each.declaration.name.key: each for each in self._names.statements["parameter"]}
        needs = {}
        for key, statement in declared.items():
            name, _, value = statement.declaration
            assert isinstance(value, Expression)
            readings = self._readings(value, Identity(Role.PARAMETER, name.text), "")
            needs[key] = [
                used.key for each in readings for used in names_in(each.value) if used.key in declared
            ]
        order, circle = _in_order(needs)
        if circle:
            path = chain_of([declared[key].declaration.name.text for key in circle], "needs")
            span = declared[circle[0]].declaration.name.span
            self.log.add(
                fault(span, f"a parameter is defined by itself: {path}", "give one of them a number")
            )
        for key in order:
            name, description, value = declared[key].declaration
            assert isinstance(value, Expression)
            self.notations[key] = notation_of(value, self.notations)
            with self.log:
                identity = Identity(Role.PARAMETER, name.text)
                self._parameters[key] = self.read(value, identity, declared[key].head.basis, description)

    def read(
        self,
        expression: Expression,
        identity: Identity,
        basis: str,
        description: str = "",
        *,
        counting: bool = False,
    ) -> Number:
        """`counting` is as for `read_numeral`."""
        number = self._as_set(expression, identity, basis, description, counting)
        check_domain(number)
        if isinstance(expression, Operation):
            warn_of_tight_dash(expression.span, self.log)
        self.written.append(number)
        return number

    def count_as_set(self, counted: Number) -> Number:
        """An entry of a row of counts, which has no expression of its own, as its settings have it."""
        number = counted
        for value, basis, is_optional in self.settings[counted.identity]:
            other = self._number(value, counted.identity, basis, "")
            check_domain(other)
            number = conceded(number, other) if is_optional else other
        return number

    def is_set(self, quantity: Quantity) -> bool:
        """Whether a setting has given it another value, directly or through what it is computed from."""
        return bool(self.settings) and any(each.identity in self.settings for each in numbers_in([quantity]))

    def _readings(self, expression: Expression, identity: Identity, basis: str) -> list[Setting]:
        """The one in force, and then an optional one if there is any."""
        readings = [Setting(expression, basis)]
        for setting in self.settings.get(identity, ()):
            readings = [readings[0], setting] if setting.is_optional else [setting]
        return readings

    def _as_set(
        self,
        expression: Expression,
        identity: Identity,
        basis: str,
        description: str = "",
        counting: bool = False,
    ) -> Number:
        if not self.settings:
            return self._number(expression, identity, basis, description, counting)
        readings = self._readings(expression, identity, basis)
        own, *optional = [
            self._number(each.value, identity, each.basis, description, counting) for each in readings
        ]
        return conceded(own, optional[0]) if optional else own

    def read_all(self, numbers: Iterable[tuple[Expression, Identity, str]]) -> list[Number]:
        """Like `read` for each, but a fault in one hides none in the next."""
        found, sound = [], True
        for each in numbers:
            try:
                found.append(self.read(*each))
            except CaseError as error:
                self.log.add(error)
                sound = False
        if not sound:
            raise already_reported()
        return found

    def fixed(self, expression: Expression, role: Role) -> Number:
        """A number that is somebody's choice or opinion, and so neither uncertain nor an input."""
        number = self.read(expression, Identity(role), "")
        self.written.pop()
        if number.is_uncertain:
            raise fault(expression.span, f"{number.name} cannot be uncertain", "give one plain number")
        return number

    def record(self, number: Number) -> Number:
        self.written.append(number)
        return number

    def count(self, expression: Expression, *, beside_of: bool = False) -> Fraction:
        """It need not be whole: a study may share a case out, or weigh it."""
        refuse_percentage(expression, "a count")
        count = self.constant(expression, beside_of) if is_constant(expression) else None
        if count is None or count.is_rounded or count.value < 0:
            raise fault(expression.span, "a count must be a plain number, 0 or more", "write it as in: 45")
        if count.value > LARGEST_COUNT:
            raise fault(expression.span, "this count is too large", "a count may be up to 10^15")
        return count.value

    def _number(
        self, expression: Expression, identity: Identity, basis: str, description: str, counting: bool = False
    ) -> Number:
        span = expression.span
        if (wording := len(identity.condition.claims) + len(identity.claim)) > ORDINARY_WORDING:
            self.budget.spend(Resource.WORDING, min(wording, len(identity.name)), span)
        while isinstance(expression, Operation) and expression.operator == "group":
            expression = expression.operands[0]
        if is_constant(expression):
            value, is_rounded = self._worked_out(expression, counting)
            return Number(
                value,
                is_rounded=is_rounded,
                identity=identity,
                span=span,
                basis=basis,
                description=description,
            )
        if isinstance(expression, Spread):
            return uncertain(
                self._spread(expression, identity.role.domain), identity, span, basis, description
            )
        if isinstance(expression, Operation) and expression.operator == "of":
            return uncertain(self._counts(expression), identity, span, basis, description)
        return named(self._formula(expression, identity, basis), identity, span, basis, description)

    def _formula(
        self, expression: Expression, within: Identity, basis: str, counting: bool = False
    ) -> Quantity:
        if isinstance(expression, Name):
            is_certainty = expression.key in ("always", "never") and not self._names.kind_of(expression)
            self._names.find(expression, "parameter", hint=_CERTAINTY_HINT if is_certainty else "")
            if expression.key not in self._parameters:
                raise already_reported()
            return self._parameters[expression.key]
        if is_constant(expression):
            constant = self.constant(expression, counting)
            # The 1 of `1 - glare` is arithmetic; the 0.9 of `0.9 * glare` is somebody's estimate.
            if constant.value.denominator == 1 and not constant.is_rounded:
                return constant
        elif isinstance(expression, Operation) and expression.operator != "of":
            beside_in = expression.operator == "in"
            operands = [self._formula(each, within, basis, beside_in) for each in expression.operands]
            result = applied(expression, operands)
            if expression.operator == result.operator == "^":
                self.powers.append(operands[1])
            elif result.operator in ("exp", "logistic", "power") and expression.operator != "group":
                self.arguments.append(operands[-1])
            self._pay_for(result.value, expression.span)
            return result
        written = " ".join(expression.span.text.split())
        self._terms_seen[within, written] += 1
        term = Identity(Role.TERM, claim=written, within=within, occurrence=self._terms_seen[within, written])
        return self._as_set(expression, term, basis)

    def constant(self, expression: Expression, counting: bool = False) -> Quantity:
        value, is_rounded = self._worked_out(expression, counting)
        return Quantity(value, is_rounded=is_rounded)

    def _worked_out(self, constant: Expression, counting: bool) -> tuple[Fraction, bool]:
        """Its value, and whether that is rounded."""
        if isinstance(constant, Numeral):
            value, is_rounded = read_numeral(constant, counting=counting).value, False
        else:
            assert isinstance(constant, Operation)
            counting = constant.operator == "in" or (counting and constant.operator == "^")
            result = applied(constant, [self.constant(each, counting) for each in constant.operands])
            value, is_rounded = result.value, result.is_rounded
        self._pay_for(value, constant.span)
        return value, is_rounded

    def _counts(self, expression: Operation) -> Counts:
        seen, total = (self.count(operand, beside_of=True) for operand in expression.operands)
        if seen > total:
            raise fault(
                expression.span, "the count is larger than its total", "the total comes last: 45 of 50"
            )
        if 0 < seen < 1:
            self.log.warn(
                expression.span,
                f"this is read as {in_decimal(seen)} of a case among {in_decimal(total)}, and not as a proportion",
                f"if it is a proportion, write the count: {in_decimal(seen * total)} of {in_decimal(total)}",
            )
        return Counts(seen, total)

    def _spread(self, spread: Spread, domain: Domain) -> Uncertainty:
        parts = (spread.estimate, spread.low, spread.high)
        for part in parts:
            if not is_plain(part) or self.constant(part).is_rounded:
                raise fault(
                    part.span,
                    "limits and intervals go on plain numbers, not on expressions",
                    "put them on a parameter, as in: parameter glare = 0.2 (0.1 to 0.4)",
                )
        estimate = self.constant(spread.estimate).value
        low, high = self._limits(spread, estimate, domain)
        if low > high:
            raise fault(
                spread.low.span.to(spread.high.span),
                f"these limits are backwards: {in_decimal(low)} is more than {in_decimal(high)}",
                "put the smaller first; if they are percentages, each needs its own % sign",
            )
        if not low <= estimate <= high:
            raise fault(
                spread.span,
                f"the limits do not hold the estimate, {in_decimal(estimate)}",
                "the estimate must lie between them; if it has a % sign, each limit needs one too",
            )
        if spread.confidence is None:
            return Limits(estimate, low, high)
        confidence = self.constant(spread.confidence).value
        if not 0 < confidence < 1:
            raise fault(spread.confidence.span, "a confidence level lies between 0% and 100%", "write 95% CI")
        return Interval(estimate, low, high, confidence)

    def _limits(self, spread: Spread, estimate: Fraction, domain: Domain) -> list[Fraction]:
        """Beside a percentage, limits without the sign are percentages if they can be nothing else."""

        def can_be_meant(low: Fraction, high: Fraction) -> bool:
            return low <= estimate <= high and (domain is not Domain.PROBABILITY or high <= 1)

        limits = spread.low, spread.high
        written = [self.constant(each).value for each in limits]
        unsigned = [lacks_percent(spread, each) for each in limits]
        if not can_be_meant(*written):
            percentages = [
                value / 100 if lacks else value for value, lacks in zip(written, unsigned, strict=True)
            ]
            return percentages if can_be_meant(*percentages) else written
        for limit, value, lacks in zip(limits[::-1], written[::-1], unsigned[::-1], strict=True):
            if lacks and value:
                warn_of_missing_percent(limit, value, self.log)
                break
        return written

    def _pay_for(self, value: Fraction, span: Span) -> None:
        if (bits := bits_of(value)) > ORDINARY_BITS:
            digits = bits * 3 // 10
            self.budget.spend(Resource.LONG_DIGITS, digits, span)


def conceded(own: Number, theirs: Number) -> Number:
    """`own` while a new input is 0, and `theirs` where it is 1."""
    concession = Number(Fraction(0), identity=Identity(Role.CONCESSION, within=own.identity), span=own.span)
    either = combine("+", combine("*", complement(concession), own), combine("*", concession, theirs))
    return named(either, own.identity, own.span, own.basis, own.description)


def _in_order(needs: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    """The keys, each after those it needs, and a circle if there is one. What waits on a circle is left out."""
    sorter, order, circle = TopologicalSorter(needs), list[str](), []
    try:
        sorter.prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
    while ready := sorter.get_ready():
        order += ready
        sorter.done(*ready)
    return order, circle
