"""`report`, `observed`, `known` and findings, in their written order, with the questions and moments among them."""

import datetime
from collections.abc import Sequence

from cascade.compile.bands import banded_claim
from cascade.compile.claims import ANOTHER_OCCASION
from cascade.compile.conclusions import read_cost, read_judgment
from cascade.compile.draft import Draft
from cascade.compile.expect_lines import read_expectation
from cascade.compile.hypotheses import Hypotheses
from cascade.compile.names import Names
from cascade.diagnostics.messages import already_reported, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Evidence, Expectation, Finding, Judgment, Moment, Question, Variable
from cascade.model.roles import Identity, Role
from cascade.syntax import tree
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Assertion, Date, Name, Statement
from cascade.text.suggestions import suggestion


class Record:
    """Takes the statements one at a time, since an `expect` line means 'at this point'."""

    def __init__(
        self,
        draft: Draft,
        hypotheses: Hypotheses | None,
        findings: list[Finding],
        excluded: set[str],
        version: str,
    ) -> None:
        self.questions: list[Question] = []
        self.moments: list[Moment] = []
        self.judgments: list[Judgment] = []
        self.elsewhere: list[Evidence] = []
        self._excluded = excluded
        self._version = name_key(version)
        self._last_moment: Span | None = None
        self.known: list[Evidence] = []
        self.evidence: list[Evidence] = []
        self.expectations: list[Expectation] = []
        self._draft = draft
        self._hypotheses = hypotheses
        self._findings = {finding.span: finding for finding in findings}
        self._labels: dict[str, Name] = {}
        self._heard: dict[int, Span] = {}
        self._asked: set[int] = set()

    def add(self, statement: Statement) -> None:
        keyword, head, span, _ = statement.head
        step = len(self.evidence)
        if isinstance(head, Assertion):
            self._assertion(head, statement)
        elif isinstance(head, tree.Ask):
            self.questions.append(self._question(head, statement))
        elif isinstance(head, tree.Moment):
            self._last_moment = span
            if not head.text:
                raise fault(
                    span, "this moment has no name", 'say when it is, as in: moment "09:30, on discharge"'
                )
            self.moments.append(Moment(" ".join(head.text.split()), step))
        elif isinstance(head, tree.Expect) and self._hypotheses:
            self.expectations.append(read_expectation(self._draft, head, span, step, self._hypotheses))
        elif isinstance(head, tree.Judged) and self._hypotheses:
            self.judgments.append(read_judgment(self._draft, head, span, step, self._hypotheses))
        elif keyword == "finding" and not statement.damaged:
            self._finding(statement)

    def _only_in(self, statement: Statement) -> tuple[str, ...]:
        if not statement.details:
            return ()
        named = [name for each, _ in statement.each(tree.OnlyIn) for name in each.versions]
        return tuple(find_version(self._draft.names, name) for name in named)

    def _is_elsewhere(self, item: Evidence) -> bool:
        return bool(item.only_in) and self._version not in map(name_key, item.only_in)

    def _counts(self, item: Evidence) -> bool:
        """A version's own evidence is beyond its `exclude` lines, so it can replace what a source said."""
        if item.only_in:
            return not self._is_elsewhere(item)
        if item.kind == "known" or not self._excluded:
            return True
        return self._excluded.isdisjoint(exclusion_keys(item, self._draft.variables.all))

    def _take(self, item: Evidence) -> None:
        if item.kind != "known":
            self.evidence.append(item)
            return
        self.known.append(item)
        if self._last_moment:
            raise fault(
                item.span,
                "'known' holds from the start, so after a moment it would be hindsight",
                f"move it above the first moment, or write: observed {item.wording}",
                (self._last_moment, "this moment comes before it"),
            )

    def _finding(self, statement: Statement) -> None:
        name, span = statement.declaration.name, statement.head.span
        if finding := self._findings.get(name.span):
            cost = read_cost(self._draft, statement, Identity(Role.COST, name.text))
            if cost and not finding.is_open:
                raise fault(
                    cost.span, "only a finding that is not yet measured has a cost", "remove this line"
                )
            item = Evidence(
                "finding", name.text, name.text, span, None, finding.rows.table(), _date(statement)
            )
            item = item._replace(reading=finding.reading, only_in=self._only_in(statement))
            self._label(name)
            if self._is_elsewhere(item):
                self.elsewhere.append(item)
            elif finding.is_open:
                self.questions.append(Question(name.text, name.text, None, finding, cost, span))
            elif self._counts(item):
                self._take(item)

    def _question(self, ask: tree.Ask, statement: Statement) -> Question:
        variables, span = self._draft.variables, statement.head.span
        source = variables.find_source(ask.source)
        if ask.source.key in variables.unreadable_sources:
            raise already_reported()
        scale = variables.scales.get(ask.source.key)
        if (scale is None) == (ask.claim is None):
            raise fault(
                ask.source.span,
                f"'{source}' answers one question, on a scale"
                if ask.claim
                else f"what is '{source}' asked about?",
                f"write: ask {source}" + ("" if ask.claim else " about …"),
            )
        if ask.claim:
            said = ask.claim._replace(speakers=(ask.source, *ask.claim.speakers), span=span)
            if said.denied:
                raise fault(
                    ask.claim.span,
                    "a question is put without 'not'",
                    "remove the 'not': no is one of the answers",
                )
            index = variables.resolve(said).variable
        else:
            assert scale is not None
            index = scale
        self._hear(index, span, is_question=True)
        self._asked.add(index)
        asked = variables.all[index].question
        wording = f"{source} about {variables.wording(asked)}" if asked else source
        label = self._label(ask.label) if ask.label else source
        return Question(
            label,
            wording,
            index,
            None,
            read_cost(self._draft, statement, Identity(Role.COST_OF_ASKING, source, claim=wording)),
            span,
        )

    def _assertion(self, assertion: Assertion, statement: Statement) -> None:
        kind, _, span, basis = statement.head
        variables = self._draft.variables
        if assertion.value is None:
            proposition, reading = variables.resolve(assertion.claim), ""
        else:
            proposition, reading = banded_claim(self._draft, assertion.claim.subject, assertion.value)
        variable = variables.all[proposition.variable]
        wording = variables.wording(proposition)
        if kind == "report" and variable.kind != "statement":
            raise fault(
                assertion.claim.span,
                "a report needs a source",
                f"write 'report SOURCE says {wording}', or 'observed {wording}' if it is established",
            )
        is_compared = self._hypotheses and proposition.variable == self._hypotheses.variable
        if variable.kind == "hypotheses" or is_compared:
            raise fault(
                assertion.claim.span,
                f"the hypotheses are what is in question, so '{wording}' cannot be {kind}",
                f"if someone states it, write 'report SOURCE says {wording}'",
            )
        item = Evidence(
            kind,
            assertion.label.text if assertion.label else wording,
            wording,
            span,
            proposition,
            date=_date(statement),
            basis=basis,
            sources=_speakers(variable, variables.all),
            reading=reading,
            only_in=self._only_in(statement),
        )
        if self._is_elsewhere(item):
            self.elsewhere.append(item)
        elif self._counts(item):
            if assertion.label:
                self._label(assertion.label)
            if variable.kind == "statement":
                self._hear(proposition.variable, span)
            self._take(item)

    def _hear(self, statement: int, span: Span, *, is_question: bool = False) -> None:
        if self._heard.setdefault(statement, span) is not span:
            variable = self._draft.variables.all[statement]
            if is_question != (statement in self._asked):
                raise fault(
                    span,
                    f"an 'ask' line leaves this answer of '{variable.source}' open, and a 'report' line gives it",
                    "replace the 'ask' line with the report; or keep the 'ask' alone, for batch to answer from a table",
                    (self._heard[statement], f"the '{'report' if is_question else 'ask'}' line is here"),
                )
            done = "been asked" if statement in self._asked else "reported on"
            raise fault(
                span,
                f"'{variable.source}' has already {done} this, and a second answer would count one observation twice",
                ANOTHER_OCCASION.format(variable.source, variable.claims[0]),
                (self._heard[statement], "the first is here"),
            )

    def _label(self, label: Name) -> str:
        first = self._labels.setdefault(label.key, label)
        if first is not label:
            raise fault(
                label.span,
                f"the label '{label.text}' is used twice",
                "choose another",
                (first.span, "first here"),
            )
        return label.text

    def check_hearsay(self) -> None:
        variables = self._draft.variables.all
        for index, span in self._heard.items():
            while question := variables[index].question:
                index = question.variable
                if index in self._heard:
                    original = variables[index]
                    self._draft.log.add(
                        fault(
                            span,
                            f"this is hearsay about a statement of '{original.source}' that is itself "
                            "reported, so it would count one observation twice",
                            "keep the direct report alone; "
                            + ANOTHER_OCCASION.format(original.source, original.claims[0]),
                            (self._heard[index], "the statement is reported here"),
                        )
                    )
                    break


def find_version(names: Names, name: Name) -> str:
    heads = (each.head.content for each in names.statements["version"])
    versions = {head.name.key: head.name.text for head in heads if isinstance(head, tree.Version)}
    if name.key in versions:
        return versions[name.key]
    if names.unreadable_kinds & {"version", "include"}:
        raise already_reported()
    hint = suggestion(name.key, versions, f"declare it with a line that starts 'version {name.text}'")
    raise fault(name.span, f"there is no version '{name.text}'", hint)


def _speakers(statement: Variable, variables: Sequence[Variable]) -> tuple[str, ...]:
    """All who pass it on, the last first."""
    speakers = []
    while statement.source:
        speakers.append(statement.source)
        if not statement.question:
            break
        statement = variables[statement.question.variable]
    return tuple(speakers)


def _date(statement: Statement) -> datetime.date | None:
    return next((date.day for date, _ in statement.each(Date)), None) if statement.details else None


def exclusion_keys(item: Evidence, variables: Sequence[Variable]) -> list[str]:
    """The names by which a version can exclude an item: its label, any of its sources, or its observed event."""
    event = [variables[item.variables[0]].name] if item.kind == "observed" and not item.sources else []
    return [name_key(name) for name in (item.label, *item.sources, *event)]
