"""`report`, `observed`, `known` and findings, in their written order, with the `expect` lines among them."""

import datetime

from cascade.model.case import Evidence, Expectation, Finding
from cascade.model.claims import ANOTHER_OCCASION
from cascade.model.draft import Draft
from cascade.model.expectations import read_expectation
from cascade.model.hypotheses import Hypotheses
from cascade.syntax.diagnostics import fault
from cascade.syntax.tree import Assertion, Date, Expect, Name, Statement


class Record:
    """Takes the statements one at a time, since an `expect` line means 'at this point'."""

    def __init__(self, draft: Draft, hypotheses: Hypotheses | None, findings: list[Finding]) -> None:
        self.known: list[Evidence] = []
        self.evidence: list[Evidence] = []
        self.expectations: list[Expectation] = []
        self._draft = draft
        self._hypotheses = hypotheses
        self._findings = {finding.span: finding for finding in findings}
        self._labels: dict[str, Name] = {}
        self._heard: dict[int, Evidence] = {}

    def add(self, statement: Statement) -> None:
        head = statement.head.content
        if isinstance(head, Assertion):
            item = self._assertion(head, statement)
            (self.known if item.kind == "known" else self.evidence).append(item)
        elif isinstance(head, Expect) and self._hypotheses:
            step = len(self.evidence)
            self.expectations.append(
                read_expectation(self._draft, head, statement.head.span, step, self._hypotheses)
            )
        elif statement.head.keyword == "finding" and not statement.damaged:
            name = statement.declaration.name
            finding = self._findings.get(name.span)
            if finding and not finding.is_open:
                label, table = self._label(name), finding.rows.table()
                self.evidence.append(
                    Evidence("finding", label, label, statement.head.span, None, table, _date(statement))
                )

    def _assertion(self, assertion: Assertion, statement: Statement) -> Evidence:
        kind, _, span, basis = statement.head
        variables = self._draft.variables
        proposition = variables.resolve(assertion.claim)
        variable = variables.all[proposition.variable]
        wording = variables.wording(proposition)
        if kind == "report" and variable.kind != "statement":
            raise fault(
                assertion.claim.span,
                "a report needs a source",
                f"write 'report SOURCE says {wording}', or 'observed {wording}' if it is established",
            )
        if variable.kind == "hypotheses" or (
            self._hypotheses and proposition.variable == self._hypotheses.variable
        ):
            raise fault(
                assertion.claim.span,
                f"the hypotheses are what is in question, so '{wording}' cannot be {kind}",
                f"if someone states it, write 'report SOURCE says {wording}'",
            )
        label = self._label(assertion.label) if assertion.label else wording
        item = Evidence(kind, label, wording, span, proposition, None, _date(statement), basis)
        if variable.kind == "statement" and self._heard.setdefault(proposition.variable, item) is not item:
            raise fault(
                span,
                f"'{variable.source}' has already reported on this, and a second report would count "
                "one observation twice",
                ANOTHER_OCCASION.format(variable.source, variable.claims[0]),
                (self._heard[proposition.variable].span, "the first report is here"),
            )
        return item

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
        for index, item in self._heard.items():
            while question := variables[index].question:
                index = question.variable
                if index in self._heard:
                    original = variables[index]
                    self._draft.log.add(
                        fault(
                            item.span,
                            f"this is hearsay about a statement of '{original.source}' that is itself "
                            "reported, so it would count one observation twice",
                            "keep the direct report alone; "
                            + ANOTHER_OCCASION.format(original.source, original.claims[0]),
                            (self._heard[index].span, "the statement is reported here"),
                        )
                    )
                    break


def _date(statement: Statement) -> datetime.date | None:
    return next((date.day for date, _ in statement.each(Date)), None) if statement.details else None
