"""A checked case: one joint distribution, the evidence on it, and the author's words for its parts."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple

from cascade.diagnostics.messages import CallError, CaseError, Diagnostic, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.model.declarations import (
    Action,
    Changes,
    Contrast,
    Details,
    Event,
    Evidence,
    Expectation,
    Finding,
    Hypothesis,
    Judgment,
    Moment,
    Note,
    Potential,
    Proposition,
    Question,
    Source,
    Standard,
    Variable,
)
from cascade.model.distributions import Distribution
from cascade.model.gates import NoisyOr
from cascade.model.quantities import (
    Number,
    Quantity,
    numbers_in,
)
from cascade.model.roles import RATIOS, UTILITIES, Domain, Identity, Role
from cascade.syntax.spelling import input_key, name_key, typed_key
from cascade.syntax.tree import Statement
from cascade.text.phrases import listing


class Version(NamedTuple):
    """The same case as another party sees it. Each exclusion is a label, with the items that it stands for.

    `blend` builds the base case with each disputed number as its own or the version's, by a CONCESSION input,
    and with the evidence that the version adds.
    """

    name: str
    description: str
    disputed: tuple[Identity, ...]
    exclusions: tuple[tuple[str, tuple[Span, ...]], ...]
    case: "Case"
    blend: "Callable[[], Case]"

    @property
    def additions(self) -> list[Evidence]:
        return [item for item in self.case.evidence if item.only_in]


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """Made by `cascade.load` or `cascade.parse`. Variables are numbered; `tables[i]` belongs to variable i."""

    details: Details
    hypotheses: tuple[Hypothesis, ...]
    priors: Literal["none", "probabilities", "odds", "model"]
    compared: int  # the variable whose states are the hypotheses
    variables: tuple[Variable, ...]
    tables: tuple[Potential | None, ...]
    events: tuple[Event, ...]
    sources: tuple[Source, ...]
    findings: tuple[Finding, ...]
    known: tuple[Evidence, ...]
    evidence: tuple[Evidence, ...]
    expectations: tuple[Expectation, ...]
    numbers: tuple[Number, ...]  # as written, in the order of the files
    closed_rows: tuple[tuple[Quantity, ...], ...]  # rows that sum to 1 with no `rest` to take up a change
    probability_inputs: frozenset[Number]
    arguments_of_functions: frozenset[Number]  # of exp and logistic, and exponents
    ratio_gaps: tuple[Number, ...]  # between the two ratios of each source that is given by uncertain ones
    notes: tuple[Note, ...]
    files: tuple[SourceFile, ...]
    statements: tuple[Statement, ...]  # of all the files, in the order in which they are read
    powers: frozenset[Number]  # the inputs of whole exponents, and of counts
    thresholds: frozenset[Number]  # the inputs of standards
    questions: tuple[Question, ...]
    moments: tuple[Moment, ...]
    standards: tuple[Standard, ...]
    actions: tuple[Action, ...]
    judgments: tuple[Judgment, ...]
    gates: Mapping[int, NoisyOr]  # by variable
    profiles: tuple[Source, ...]
    contrasts: tuple[Contrast, ...]
    elsewhere: tuple[Evidence, ...]  # only in some versions, and not in this one
    # For each contrast, the same model and evidence with its two sides as the hypotheses.
    contrast_cases: "tuple[Case, ...]" = ()
    # Such a case `asks` its contrast. If that leaves weights open, it must agree with itself `reweighted`.
    asks: Contrast | None = None
    reweighted: "Case | None" = None
    # A case that stands at a moment has only the evidence up to there. `with_hindsight` has it all.
    stands_at: str = ""
    with_hindsight: "Case | None" = None
    # Events that only a table can settle, each with its error.
    awaited: tuple[tuple[int, Diagnostic], ...] = ()
    versions: tuple[Version, ...] = ()
    changes: Changes = field(default_factory=Changes)
    warnings: tuple[Diagnostic, ...] = ()

    def __repr__(self) -> str:
        return f"<Case {self.title!r}: {len(self.hypotheses)} hypotheses, {len(self.evidence)} of evidence>"

    def __getstate__(self) -> dict[str, Any]:
        """What has been worked out from it is quicker to make again than to send."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def companions(self) -> dict[type, Any]:
        """Where a later stage keeps its own form of this case, so that no global cache has to."""
        return {}

    def complete(self) -> "Case":
        """Itself, unless it needs a table's column for an event without numbers: then it raises CaseError."""
        if self.awaited:
            raise CaseError(error for _, error in self.awaited)
        return self

    def contrast(self, name: str) -> "Case":
        """The case with that contrast's sides as its hypotheses. Raises CallError."""
        for contrast, case in zip(self.contrasts, self.contrast_cases, strict=True):
            if typed_key(contrast.name) == typed_key(name):
                return case
        names = listing([repr(each.name) for each in self.contrasts], most=8) or "none"
        raise CallError(f"the case has no contrast '{name}'; it has {names}")

    @property
    def whole(self) -> "Case":
        return self.with_hindsight or self

    @property
    def later_evidence(self) -> tuple[Evidence, ...]:
        return self.whole.evidence[len(self.evidence) :]

    @property
    def contrast_name(self) -> str:
        return self.asks.name if self.asks else ""

    @property
    def title(self) -> str:
        return self.details.title or self.files[0].name

    @cached_property
    def hypothesis_names(self) -> tuple[str, ...]:
        return tuple([hypothesis.name for hypothesis in self.hypotheses])

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple([len(variable.states) for variable in self.variables])

    @cached_property
    def parents(self) -> tuple[tuple[int, ...], ...]:
        return tuple([table.scope[:-1] if table else () for table in self.tables])

    @cached_property
    def source_named(self) -> dict[str, Source]:
        return {source.name: source for source in self.sources}

    @cached_property
    def event_of(self) -> dict[int, Event]:
        return {event.variable: event for event in self.events}

    @cached_property
    def gate_by_last_link(self) -> dict[int, NoisyOr]:
        return {gate.links[-1]: gate for gate in self.gates.values()}

    @cached_property
    def weighed_numbers(self) -> list[Number]:
        """Those that beliefs rest on: all but payoffs, costs and the weights of its contrasts."""
        others = UTILITIES if self.asks else UTILITIES | {Role.WEIGHT}
        return [number for number in self.numbers if number.role not in others]

    @cached_property
    def has_rounded_numbers(self) -> bool:
        return any(number.is_rounded for number in self.numbers)

    @cached_property
    def is_uncertain(self) -> bool:
        return any(number.is_uncertain for number in self.weighed_numbers)

    @cached_property
    def parameters(self) -> dict[str, Number]:
        """By name, as `name_key` gives it."""
        return {name_key(number.parameter): number for number in self.numbers if number.parameter}

    @cached_property
    def constrained(self) -> tuple[Number, ...]:
        """Every number that cannot take just any value, with the rates that two ratios imply."""
        stages = [stage for source in self.sources for stage in source.stages]
        implied = [rate for stage in stages for rate in stage.rows.cells if isinstance(rate, Number)]
        numbers = dict.fromkeys([*self.numbers, *implied, *self.ratio_gaps])
        return tuple([number for number in numbers if number.role.domain is not Domain.ANY])

    @cached_property
    def fixed_inputs(self) -> frozenset[Number]:
        """Those that an audit cannot move."""
        return self.powers | self.thresholds

    @cached_property
    def identified(self) -> dict[Identity, Number]:
        """Every number that has a name, the terms of formulas included."""
        terms = [number for number in numbers_in(self.numbers) if number.identity.within]
        return {number.identity: number for number in (*self.numbers, *terms)}

    def number_named(self, name: str) -> Number | None:
        key = input_key(name)
        return self.numbers_by_key.get(key) or self._numbers_spelled_out.get(key)

    @cached_property
    def _numbers_spelled_out(self) -> dict[str, Number]:
        """Where two are spelled alike, the first."""
        return {
            input_key(each.spelled_out.name): number for each, number in reversed(self.identified.items())
        }

    @cached_property
    def numbers_by_key(self) -> dict[str, Number]:
        return {input_key(identity.name): number for identity, number in self.identified.items()}

    @cached_property
    def _ratio_inputs(self) -> set[Quantity]:
        return {
            number.unaliased for number in self.numbers if number.role in RATIOS or number.role is Role.FACTOR
        }

    def distribution_of(self, number: Number) -> Distribution:
        """Of an uncertain input. How it is used decides the scale of an interval."""
        assert number.uncertainty
        is_probability, is_ratio = number in self.probability_inputs, number in self._ratio_inputs
        key = type(number.uncertainty), number.uncertainty, is_probability, is_ratio
        if key not in self._distributions:
            if any(end and not 1e-300 < abs(end) < 1e300 for end in (number.value, *number.uncertainty.ends)):
                hint = "keep limits within 1e-300 to 1e300"
                raise fault(number.span, "this is too large or too small to be drawn or integrated", hint)
            self._distributions[key] = number.uncertainty.distribution(
                is_probability=is_probability, is_ratio=is_ratio
            )
        return self._distributions[key]

    @cached_property
    def _distributions(self) -> dict[object, Distribution]:
        return {}

    @cached_property
    def counted_rows(self) -> dict[Number, tuple[Number, ...]]:
        """Each entry of a row of counts, with the whole row."""
        rows = [tuple(entry for entry in row if isinstance(entry, Number)) for row in self.closed_rows]
        return {entry: row for row in rows if row[0].uncertainty for entry in row}

    def outer_parents(self, variable: int) -> tuple[int, ...]:
        """What a variable depends on, looking through its stages or links."""
        found, waiting = set(), [variable]
        while waiting:
            for parent in self.parents[waiting.pop()]:
                if self.variables[parent].is_inner:
                    waiting.append(parent)
                else:
                    found.add(parent)
        return tuple(sorted(found))

    def wording(self, proposition: Proposition) -> str:
        return self.variables[proposition.variable].wording(proposition.state, proposition.holds)

    def place(self, span: Span) -> str:
        return span.place(self.files[0])

    @cached_property
    def dependents(self) -> dict[Hashable, list[Hashable]]:
        """What is computed from each quantity, as far as that has limits.

        A closed row, by its index, links its entries.
        """
        dependents: dict[Hashable, list[Hashable]] = defaultdict(list)
        waiting: list[Quantity] = [number for number in self.constrained if number.operands]
        seen = set(waiting)
        while waiting:
            result = waiting.pop()
            for operand in result.operands:
                dependents[operand].append(result)
                if operand not in seen:
                    seen.add(operand)
                    waiting.append(operand)
        for index, row in enumerate(self.closed_rows):
            dependents[index] += row
            for entry in row:
                dependents[entry].append(index)
        return dependents

    def combination_of(self, variables: Iterable[int], states: Mapping[int, Any]) -> Any:
        """The number of a combination of states, the last variable changing fastest. States may be arrays."""
        number = 0
        for variable in variables:
            number = number * self.sizes[variable] + states[variable]
        return number

    def with_ancestors(self, variables: Iterable[int]) -> set[int]:
        found = set(variables)
        waiting = list(found)
        while waiting:
            for parent in self.parents[waiting.pop()]:
                if parent not in found:
                    found.add(parent)
                    waiting.append(parent)
        return found

    def descendants(self, root: int) -> set[int]:
        children = defaultdict(list)
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        found: set[int] = set()
        waiting = [root]
        while waiting:
            fresh = set(children[waiting.pop()]) - found
            found |= fresh
            waiting += fresh
        return found

    def known_effects_of(self, root: int) -> list[Evidence]:
        effects = self.descendants(root) if self.known else set()
        return [item for item in self.known if item.variables[0] in effects]

    def only_state(self, proposition: Proposition) -> int | None:
        """The state that a proposition leaves its variable, if it leaves just one."""
        if proposition.holds:
            return proposition.state
        return 1 - proposition.state if self.sizes[proposition.variable] == 2 else None
