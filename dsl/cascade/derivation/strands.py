"""The evidence, split into strands that are independent given the hypothesis, so that their ratios multiply.

A strand is in Schum and Kelly's form if it is all reports on one proposition, by sources that are independent
of each other and of the hypotheses given that proposition. Otherwise a departure says what the file drops.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cascade.derivation.products import as_products
from cascade.diagnostics.spans import Span
from cascade.inference.terms import Term, settled_by, terms_of
from cascade.model.case import Case
from cascade.model.declarations import YES, Evidence, Proposition


class Witness(NamedTuple):
    """`links` lead from the subject to what was reported: the stages and the hearsay, each with its question."""

    item: Evidence
    step: int
    says_yes: bool
    links: tuple[tuple[Proposition, int], ...]

    @property
    def subject(self) -> Proposition:
        return self.links[0][0]


class Departure(NamedTuple):
    subject: str
    reason: str
    span: Span


class Strand(NamedTuple):
    steps: tuple[int, ...]
    terms: tuple[Term, ...]
    background: tuple[Term, ...]  # those of its terms that remain with no evidence
    witnesses: tuple[Witness, ...] = ()  # all of its evidence, if it is in the paper's form


def witnesses_of(case: Case) -> Iterator[Witness]:
    for step, item in enumerate(case.evidence, 1):
        if item.proposition and case.variables[item.proposition.variable].question:
            links, variable = [], item.proposition.variable
            while question := case.variables[variable].question:
                stages = [
                    parent for parent in case.parents[variable] if case.variables[parent].kind == "stage"
                ]
                links.append((Proposition(stages[0], YES) if stages else question, variable))
                variable = links[-1][0].variable
            yield Witness(item, step, item.proposition.allows(YES), tuple(reversed(links)))


class Strands:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._settled = settled_by(case, case.known)
        self._terms = as_products(case, terms_of(case)[1:])
        self._terms_with: dict[int, list[Term]] = defaultdict(list)
        self._established_by = self._establishing_items()
        self._leader: dict[int, int] = {}
        self.departures: list[Departure] = []
        for term in self._terms:
            for variable in term.scope:
                self._terms_with[variable].append(term)
            self._join([self._key(term), *(each for each in term.scope if each != case.compared)])
            if term.table_of is not None and term.table_of in case.gates:
                self._join([term.table_of, self._key(term)])

        by_subject = defaultdict(list)
        for witness in witnesses_of(case):
            subject = witness.subject
            by_subject[subject if subject.variable == case.compared else subject.variable].append(witness)
        self._steps_in = {
            leader: {term.step for term in terms if term.step}
            for leader, terms in self._by_strand(self._terms).items()
        }
        self._term_at = {term.step: term for term in self._terms}
        in_form = list(filter(None, map(self._in_form, by_subject.values())))
        for witnesses in in_form:
            self._join([self._key(self._term_at[witness.step]) for witness in witnesses])
        self._note_scales()

        witnesses_by = {self._find(self._key(self._term_at[each[0].step])): each for each in in_form}
        background = self._by_strand(as_products(case, terms_of(case, ())[1:]))
        strands = [
            Strand(
                tuple(sorted({term.step for term in terms if term.step})),
                tuple(terms),
                tuple(background[leader]),
                tuple(witnesses_by.get(leader, ())),
            )
            for leader, terms in self._by_strand(self._terms).items()
        ]
        self.each = sorted((strand for strand in strands if strand.steps), key=lambda strand: strand.steps[0])

    def _key(self, term: Term) -> int:
        """A variable of the term. A term over the hypotheses alone stands apart, under its step."""
        return next((variable for variable in term.scope if variable != self._case.compared), -1 - term.step)

    def _find(self, key: int) -> int:
        while (leader := self._leader.get(key, key)) != key:
            self._leader[key] = self._leader.get(leader, leader)
            key = leader
        return key

    def _join(self, keys: Sequence[int]) -> None:
        leader = self._find(keys[0])
        for key in keys[1:]:
            self._leader[self._find(key)] = leader

    def _by_strand(self, terms: Sequence[Term]) -> dict[int, list[Term]]:
        strands = defaultdict(list)
        for term in terms:
            strands[self._find(self._key(term))].append(term)
        return strands

    def _in_form(self, witnesses: list[Witness]) -> list[Witness]:
        case, subject = self._case, witnesses[0].subject
        faults = [self._dependence(witness) for witness in witnesses]
        found = next(filter(None, faults), None)
        if subject.variable == case.compared:
            sound = [witness for witness, each in zip(witnesses, faults, strict=True) if not each]
        else:
            found = (
                self._established(subject)
                or found
                or self._other_question(witnesses)
                or self._linked(witnesses)
            )
            sound = [] if found else witnesses
        if found:
            reason, span = found
            self.departures.append(Departure(case.wording(subject), f"{reason} ({case.place(span)})", span))
        return sound

    def _establishing_items(self) -> dict[int, Evidence]:
        """For each variable, the first item that observes it or makes it known."""
        found: dict[int, Evidence] = {}
        for item in (*self._case.known, *self._case.evidence):
            if item.kind in ("observed", "known") and len(item.variables) == 1:
                (variable,) = item.variables
                if item.kind == "observed" or variable in self._settled:
                    found.setdefault(variable, item)
        return found

    def _established(self, subject: Proposition) -> tuple[str, Span] | None:
        if item := self._established_by.get(subject.variable):
            return (
                f"the paper is about an event that is only reported, and this one is {item.kind}",
                item.span,
            )
        return None

    def _dependence(self, witness: Witness) -> tuple[str, Span] | None:
        case = self._case
        for _, variable in witness.links:
            source = case.source_named[case.variables[variable].source]
            for rows in source.all_rows:
                for parent in rows.parents:
                    if parent not in self._settled:
                        return _dropped(case, source.name, parent), rows.first_mention(parent)
        for _, variable in witness.links:
            if len(self._terms_with[variable]) > (0 if variable == witness.links[-1][1] else 2):
                return self._dependent_on(variable, witness)
        return None

    def _dependent_on(self, variable: int, witness: Witness) -> tuple[str, Span]:
        case, own = self._case, {link for _, link in witness.links}
        term = next(
            each
            for each in self._terms_with[variable]
            if each.table_of not in own and each.step != witness.step
        )
        other = None if term.table_of is None else case.variables[term.table_of]
        name = case.variables[variable].name
        if other and other.source:
            for rows in case.source_named[other.source].all_rows:
                if variable in rows.parents:
                    return _dropped(case, other.source, variable), rows.first_mention(variable)
            return f"Assumption 2 is dropped: several reports pass on the one statement '{name}'", other.span
        return self._linking_row(term, variable)

    def _other_question(self, witnesses: list[Witness]) -> tuple[str, Span] | None:
        first = witnesses[0].subject
        for witness in witnesses:
            if witness.subject != first:
                asked = f"'{self._case.wording(first)}' and '{self._case.wording(witness.subject)}'"
                return (
                    f"the paper asks every source one question, and these were asked {asked}",
                    witness.item.span,
                )
        return None

    def _linked(self, witnesses: list[Witness]) -> tuple[str, Span] | None:
        subject, own = witnesses[0].subject.variable, {witness.step for witness in witnesses}
        if self._steps_in.get(self._find(subject), set()) <= own:
            return None
        chains = {variable for witness in witnesses for _, variable in witness.links}
        for term in sorted(self._terms_with[subject], key=lambda term: term.table_of == subject):
            others = [variable for variable in term.scope if variable not in (subject, self._case.compared)]
            if term.table_of not in chains and (others or term.step):
                return self._linking_row(term, others[0] if term.table_of == subject else subject)
        raise AssertionError("other evidence in the strand must reach its subject through some table")

    def _linking_row(self, term: Term, parent: int) -> tuple[str, Span]:
        case = self._case
        if term.table_of is None:
            finding = next(each for each in case.findings if each.name == case.evidence[term.step - 1].label)
            name, span = finding.name, finding.rows.first_mention(parent)
        else:
            child = case.variables[term.table_of]
            event = case.event_of.get(term.table_of)
            tables = [event.rows] if event and event.rows else []
            tables += case.source_named[child.source].all_rows if child.source else []
            name = child.owner
            span = next((rows.first_mention(parent) for rows in tables if parent in rows.parents), child.span)
        cause = (
            "its causes or parts" if case.variables[parent].kind == "link" else case.variables[parent].name
        )
        return (
            f"the event is not independent of the other evidence, which is the paper's open problem 1: "
            f"{name} depends on {cause}"
        ), span

    def _note_scales(self) -> None:
        for item in self._case.evidence:
            variable = self._case.variables[item.variables[0]] if item.proposition else None
            if variable and variable.kind == "statement" and not variable.question:
                reason = f"the paper's sources say yes or no, and {variable.source} answers on a scale"
                place = self._case.place(variable.span)
                self.departures.append(Departure(item.wording, f"{reason} ({place})", variable.span))


def _dropped(case: Case, source: str, parent: int) -> str:
    variable = case.variables[parent]
    if parent == case.compared:
        cause, problem = "the hypothesis", "2b"
    elif variable.kind == "statement":
        cause, problem = f"what {variable.source} says", "3"
    else:
        cause, problem = variable.name, "2a"
    return f"Assumption 2 is dropped, as in the paper's open problem {problem}: the rates of {source} depend on {cause}"
