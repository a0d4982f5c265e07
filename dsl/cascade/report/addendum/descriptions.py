"""One case's declarations and numbers in its author's words. What the opinion also names is named by its `Plain`."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from cascade.comparison.entries import Entry
from cascade.comparison.inputs import SHARES, Input, KeyedRow, certainty_in
from cascade.comparison.ratios import Weighing
from cascade.comparison.result import Assessment
from cascade.compile.conditions import claims_in, wording_of
from cascade.model.declarations import Proposition
from cascade.model.quantities import Number, numbers_in
from cascade.model.roles import UTILITIES, Role
from cascade.report.document import Text
from cascade.report.opinion.wording import LONGEST_HEARSAY_TOLD, Plain
from cascade.report.prose import joined, quoted, reading_of, say, series, words
from cascade.syntax import tree
from cascade.syntax.spelling import name_key, typed_key
from cascade.text.figures import figure

_PATTERNS = {
    Role.PARAMETER: "the value of {owner}",
    Role.CAUSE: "the probability that {owner} is caused by {claim}",
    Role.WEIGHT: "the weight of {claim} in {owner}",
    Role.STATE_PROBABILITY: "the probabilities of {owner}",
    Role.ANSWER_PROBABILITY: "the probabilities of the answers of {owner}",
    Role.MEASURED: "the measurement of {owner}",
    Role.SD: "the standard deviation of {owner}",
    Role.COST_OF_ASKING: "the cost of asking {owner}",
}
# The opinion names one number at a time, and only those that its ratio rests on.
_NOT_IN_THE_OPINION = {*SHARES, *UTILITIES, Role.WEIGHT}


class Descriptions:
    def __init__(self, assessment: Assessment) -> None:
        self._case, self._entries = assessment.case, assessment.entries
        # No description is cut short, since a change may lie at its very end.
        self.plain = Plain(assessment.case, longest=sys.maxsize)
        self._events = {each.name: each for each in assessment.case.events}
        self._declared = {
            head.name.key: head
            for entry in assessment.entries.values()
            if isinstance(head := entry.statement.head.content, tree.Declaration)
        }

    def of(self, declared: str) -> Text:
        declaration = self._declared[name_key(declared)]
        return self.plain.described(declaration.description, declaration.name.text)

    def hypothesis(self, state: int) -> Text:
        return self.plain.claim(Proposition(self._case.compared, state))

    def sides(self, weighing: Weighing) -> tuple[Text, Text]:
        if contrast := weighing.pair.contrast:
            head = self._entries[contrast].statement.head.content
            assert isinstance(head, tree.Contrast)
            return self._side(head.sides[weighing.first]), self._side(head.sides[weighing.other])
        return self.hypothesis(weighing.first), self.hypothesis(weighing.other)

    def _side(self, side: tree.Condition) -> Text:
        """Bracketed unless it is one plain claim, so that its words are not read as the sentence's."""
        if isinstance(side, tree.Claim):
            variable, state, holds = self._proposition(side)
            if holds:
                return self.condition(side)
            if self._case.variables[variable].kind == "hypotheses":
                # Spelled out, since what it covers changes with the hypotheses.
                names = list(self._case.hypothesis_names)
                others = [self.of(each) for each in sorted(names, key=name_key) if each != names[state]]
                return ("[", series(others, joiner="or"), "]") if len(others) > 1 else others[0]
        return "[", self.condition(side), "]"

    def condition(self, condition: tree.Condition) -> Text:
        """To follow 'if' or 'that'."""
        if isinstance(condition, tree.Compound) and condition.operator == "or":
            # A reader cannot be taken to know that `and` binds more tightly.
            return joined(map(self._bracketed, condition.operands), " or ")
        told = self.plain.condition(wording_of(condition, self._proposition))
        # Of so long a chain the opinion does not say which way it points, and that may be the very change.
        if any(len(claim.speakers) >= LONGEST_HEARSAY_TOLD for claim in claims_in(condition)):
            return told, " (", words(condition.span.text), ")"
        return told

    def _bracketed(self, part: tree.Condition) -> Text:
        return self.condition(part) if isinstance(part, tree.Claim) else ("(", self.condition(part), ")")

    def _proposition(self, claim: tree.Claim) -> Proposition:
        subject = claim.subject.text + (f" {claim.verb} {claim.state.text}" if claim.state else "")
        asserted = " says ".join([*(each.text for each in claim.speakers), subject])
        return self._propositions[typed_key(asserted)]._replace(holds=not claim.denied)

    @cached_property
    def _propositions(self) -> dict[str, Proposition]:
        """By the claim that asserts each."""
        return {
            typed_key(claim): Proposition(index, state)
            for index, variable in enumerate(self._case.variables)
            if not variable.is_inner
            for state, claim in enumerate(variable.claims)
        }

    def asserted(self, entry: Entry) -> Text:
        """What an item of evidence says."""
        assertion, item = entry.assertion, entry.item
        if assertion.value and item and item.proposition:
            return self.plain.claim(item.proposition), reading_of(item)
        return self.condition(assertion.claim)

    def _when(self, row: KeyedRow | None) -> Text:
        """Empty if it always holds."""
        if not (row and row.written.keyword):
            return ""
        if row.written.condition:
            return "if ", self.condition(row.written.condition)
        return ("if ", self.plain.condition(row.wording)) if row.wording else "in all other cases"

    def _stage(self, entry: Entry, stage: str) -> Text:
        stages = (each for each, _ in entry.statement.each(tree.Stage) if each.name.text == stage)
        return self.plain.described(next((each.description for each in stages), ""), stage)

    def input(self, entry: Entry, each: Input) -> Text:
        if each.role in _NOT_IN_THE_OPINION:
            return self._named(entry, each, is_under_its_owner=False)
        return self.plain.number(each.numbers[0])

    def own_input(self, entry: Entry, each: Input) -> Text:
        """For a list under its owner, who is then only 'it'."""
        return self._named(entry, each, is_under_its_owner=True)

    def _named(self, entry: Entry, each: Input, *, is_under_its_owner: bool) -> Text:
        identity = each.numbers[0].identity
        pattern = _PATTERNS.get(identity.role, identity.role.pattern)
        if identity.role is Role.WEIGHT:
            names = list(self._case.hypothesis_names)
            owner, claim = quoted(identity.owner), self.hypothesis(names.index(identity.claim))
        else:
            owner, claim = self.of(identity.owner), self.condition(each.cause) if each.cause else ""
        if is_under_its_owner:
            pattern, owner = pattern.removesuffix(" of {owner}").removesuffix(" in {owner}"), "it"
        stage = (" at the stage ", self._stage(entry, identity.stage)) if identity.stage else ""
        situation = self._when(each.row)
        return say(pattern, owner=owner, claim=claim), stage, " " if situation else "", situation

    def value(self, entry: Entry, each: Input) -> Text:
        if each.role not in SHARES:
            return self._number(each.numbers[0])
        assert each.row
        row = each.row.written.body
        assert isinstance(row, tree.StateRow)
        by_claim = {typed_key(number.identity.claim): number for number in each.numbers}
        verb = "is" if entry.sort == "event" else "answers"
        shares: list[Text] = []
        for state, written in row.entries:
            number = by_claim.get(typed_key(f"{entry.name} {verb} {state.text}"))
            # A setting can move every share of its row away from what is written.
            if number and entry.settings and (row.counted or not number.is_input):
                share: Text = figure(number.value)
            elif number and not row.counted:
                share = self._number(number)
            else:
                share = words(written.span.text)
            shares.append((words(state.text), " ", share))
        return "counts of " if row.counted and not entry.settings else "", joined(shares, ", ")

    def _number(self, number: Number) -> Text:
        """As it is written, unless it is a formula, which would be in the names of the file."""
        if number.is_input:
            return words(number.span.text)
        if number.operands[0].operator == "rest":
            return figure(number.value)
        parameters = [self.of(each.parameter) for each in numbers_in(number.operands) if each.parameter]
        if not parameters:
            return words(number.span.text)
        return figure(number.value), " (worked out from ", series(parameters, 4), ")"

    def particulars(self, entry: Entry) -> list[Text]:
        """All that a statement gives the model, as clauses."""
        clauses = [*self._form(entry)]
        by_row: dict[int, list[Text]] = defaultdict(list)
        for each in entry.inputs.values():
            verb = " are " if each.role in SHARES else " is "
            stated = self.own_input(entry, each._replace(row=None)), verb, self.value(entry, each)
            if each.row:
                by_row[id(each.row)].append(stated)
            else:
                clauses.append(stated)
        for row in entry.rows:
            parts = [*self._form_of_row(entry, row), *by_row[id(row)]]
            situation = self._when(row)
            clauses.append((situation, ", " if situation else "", series(parts)))
        return clauses

    def _form(self, entry: Entry) -> Iterator[Text]:
        head, stage = entry.statement.head.content, ""
        contents = [line.content for line in entry.statement.details]
        for content in (head.value if isinstance(head, tree.Declaration) else head, *contents):
            if isinstance(content, tree.Stage):
                stage = content.name.text
            match content:
                case tree.Claim() | tree.Compound():
                    yield "it is so just when ", self.condition(content)
                case tree.Like(profile=profile) | tree.Stage(like=tree.Like(profile=profile)):
                    whose = ("the stage ", self._stage(entry, stage)) if stage else "it"
                    yield whose, " has the rates of ", self.of(profile.text)
                case tree.Contrast(sides=sides):
                    yield say("it sets {} against {}", *map(self.condition, sides))
                case tree.Standard():
                    standard = next(each for each in self._case.standards if each.text == entry.name)
                    yield "it asks for ", self.plain.requirement(standard)
                case tree.Measured(censoring=side) if side:
                    yield f"it is known only to be {side} a value"
                case tree.Cause(condition=cause, chance=chance) if word := certainty_in(self._case, chance):
                    yield f"it is {word.key} caused by ", self.condition(cause) if cause else "something else"
        if (event := self._events.get(entry.name)) and entry.sort == "event" and event.bands:
            bands = zip(self._case.variables[event.variable].states, event.bands.wordings, strict=True)
            listed = [(words(state), f" ({reach})") for state, reach in bands]
            yield "its bands are ", series(listed, most=len(listed))

    def _form_of_row(self, entry: Entry, row: KeyedRow) -> Iterator[Text]:
        if isinstance(row.written.body, tree.DensityCall):
            yield f"its distribution is {row.written.body.family}"
        elif row.certainty and entry.sort == "finding":
            yield "it is ", words(row.certainty.text), " found"
        elif row.certainty:
            event = self._events.get(entry.name)
            is_yes_no = event and self._case.variables[event.variable].is_yes_no
            yield "it is ", words(row.certainty.text), " so" if is_yes_no else ""
