"""What a derivation is made of. sympy is not imported here, so that naming these types costs nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from cascade.derivation.strands import Departure, Witness
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import LN10, SCHEMA, Ratio, json_log
from cascade.inference.rules import Rule
from cascade.model.declarations import Proposition
from cascade.model.quantities import Number

Expr: TypeAlias = Any  # sympy ships no types
Form: TypeAlias = Literal["standard", "balanced", "perfect"]


class Input(NamedTuple):
    symbol: Expr
    value: Fraction
    meaning: str
    number: Number | None
    moment_of: Number | None = None


class Definition(NamedTuple):
    """`value` is a sympy number: rational, a float from a density, or zoo or nan from a division by 0."""

    symbol: Expr
    expression: Expr
    value: Expr
    meaning: str


def needed_for(formulas: Iterable[Expr], definitions: Sequence[Definition]) -> list[Definition]:
    """The definitions that the formulas rest on, directly or not, in their own order."""
    needed = {symbol for formula in formulas for symbol in formula.free_symbols}
    for definition in reversed(definitions):
        if definition.symbol in needed:
            needed |= definition.expression.free_symbols
    return [definition for definition in definitions if definition.symbol in needed]


class Check(NamedTuple):
    name: str
    holds: bool
    detail: str = ""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Inapplicable(NamedTuple):
    name: str
    reason: str


class Rated(NamedTuple):
    """A witness with the rates in effect, after any stages and hearsay, and the symbols for them."""

    witness: Witness
    hit: Fraction
    false_alarm: Fraction
    hit_symbol: Expr
    false_alarm_symbol: Expr
    if_so: Fraction  # the probability of this report if the event happened
    if_not: Fraction
    weight: Fraction | None  # A for a yes and B for a no; None if it is infinite

    @classmethod
    def of(
        cls, witness: Witness, hit: Fraction, false_alarm: Fraction, symbols: tuple[Expr, Expr]
    ) -> "Rated":
        if_so, if_not = (hit, false_alarm) if witness.says_yes else (1 - hit, 1 - false_alarm)
        above, below = (if_so, if_not) if witness.says_yes else (if_not, if_so)
        weight = above / below if below else None
        return cls(witness, hit, false_alarm, *symbols, if_so, if_not, weight)


class ReportedEvent(NamedTuple):
    """One strand in the paper's form. A product that is infinite, and a v that is undefined, are None."""

    subject: str
    proposition: Proposition
    is_direct: bool  # the reports are about the hypotheses themselves
    witnesses: tuple[Rated, ...]
    chances: tuple[Fraction, ...]  # p, for each hypothesis
    table_case: int
    for_product: Fraction | None  # A
    against_product: Fraction | None  # B
    v: Fraction | None
    if_so: Fraction  # the probability of all the reports if the event happened
    if_not: Fraction
    ratios: tuple[Ratio, ...]
    form: Form  # which equation states its ratio

    def bounds(self, other: int) -> tuple[Ratio, Ratio]:
        """The ratio if the event were certain, and if it were certainly not so."""
        against, first, second = self.ratios[other - 1].against, self.chances[0], self.chances[other]
        return Ratio.of(against, first, second), Ratio.of(against, 1 - first, 1 - second)


class Working(NamedTuple):
    """The definitions that lead to one strand's ratios."""

    tag: str
    labels: tuple[str, ...]
    definitions: tuple[Definition, ...]
    ratios: tuple[Definition, ...]
    event: ReportedEvent | None


class Averaging(NamedTuple):
    """The step from the workings, which are for given rates, to Λ. It has `rules` if it is numerical."""

    unknowns: tuple[Number, ...]
    tags: frozenset[str]  # of the workings that hold any of them
    definitions: tuple[Definition, ...]
    rules: tuple[Rule, ...]

    def to_dict(self) -> dict[str, Any]:
        rules = [
            {
                "values": {number.name: points.values.tolist() for number, points in rule.points.items()},
                "log10_weights": [json_log(each / LN10) for each in rule.log_weights.tolist()],
            }
            for rule in self.rules
            if len(rule.points) == 1
        ]
        return {"unknowns": [number.name for number in self.unknowns], "rules": rules}


@dataclass(frozen=True)
class Derivation:
    """`ratios` are over the `symbols` and `definitions`. They are None if `why_no_formula` gives a reason."""

    evaluation: Evaluation = field(repr=False, compare=False)
    symbols: tuple[Input, ...]
    definitions: tuple[Definition, ...]
    ratios: tuple[Expr | None, ...]
    identities: tuple[Check, ...]
    not_applicable: tuple[Inapplicable, ...]
    why_no_formula: str
    workings: tuple[Working, ...] = field(repr=False)
    departures: tuple[Departure, ...] = field(repr=False)
    averaging: Averaging | None = field(repr=False)
    contrasts: "tuple[Derivation, ...]" = field(repr=False)
    values: Mapping[Expr, Expr] = field(repr=False, compare=False)  # of every symbol, as sympy's numbers
    is_narrowed: bool = field(repr=False)  # to the inputs that were to be kept as symbols

    @property
    def unshared(self) -> list[Working]:
        """The workings that hold as they stand, because nothing in them is integrated."""
        return [each for each in self.workings if not (self.averaging and each.tag in self.averaging.tags)]

    @property
    def failures(self) -> list[Check]:
        return [check for each in (self, *self.contrasts) for check in each.identities if not check.holds]

    @property
    def holds(self) -> bool:
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        from cascade.derivation.notation import plain

        return {
            "schema": SCHEMA,
            "symbols": {
                each.symbol.name: {"value": str(each.value), "meaning": each.meaning} for each in self.symbols
            },
            "definitions": [[each.symbol.name, plain(each.expression)] for each in self.definitions],
            "ratios": [
                {"against": ratio.against, "expression": None if formula is None else plain(formula)}
                for ratio, formula in zip(self.evaluation.ratios, self.ratios, strict=True)
            ],
            "contrasts": [
                {"name": each.evaluation.case.contrast_name} | each.to_dict() for each in self.contrasts
            ],
            "integration": self.averaging and self.averaging.to_dict(),
            "why_no_formula": self.why_no_formula or None,
            "identities": [check.to_dict() for check in self.identities],
            "not_applicable": [each._asdict() for each in self.not_applicable],
        }
