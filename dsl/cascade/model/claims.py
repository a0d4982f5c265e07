"""Claims -> propositions. Whatever a source says, or is mentioned as saying, becomes a variable here."""

from cascade.model.case import YES, YES_NO, Proposition, Variable
from cascade.model.names import Names, as_written, position_of
from cascade.syntax.diagnostics import already_reported, fault, listing
from cascade.syntax.nodes import name_key
from cascade.syntax.tree import Claim, Name

ANOTHER_OCCASION = (
    "if it was a separate occasion, declare that as a source of its own ('source {0}_again'), with rates "
    "that depend on the first answer ('given {1}: …')"
)


class Variables:
    """Hypotheses, events and scale sources are entered by their readers, before any claim is resolved."""

    def __init__(self, names: Names) -> None:
        self.all: list[Variable] = []
        self.hypotheses: dict[str, Proposition] = {}
        self.events: dict[str, int] = {}
        self.scales: dict[str, int] = {}
        self.statements: dict[tuple[str, int], int] = {}  # (source, subject) -> what it says about that
        self._names = names

    def add(self, variable: Variable) -> int:
        self.all.append(variable)
        return len(self.all) - 1

    def wording(self, proposition: Proposition) -> str:
        return self.all[proposition.variable].wording(proposition.state, proposition.holds)

    def resolve(self, claim: Claim) -> Proposition:
        proposition = self._innermost(claim)
        for speaker in reversed(claim.speakers):
            proposition = Proposition(self._statement(speaker, proposition, claim), YES)
        return proposition._replace(holds=False) if claim.denied else proposition

    def _innermost(self, claim: Claim) -> Proposition:
        name, state = claim.subject, claim.state
        if claim.verb == "answers" and state:
            self._names.find(name, "source")
            if name.key not in self.scales:
                raise fault(
                    name.span,
                    f"'{name.text}' has no scale of answers",
                    f"a yes/no source is quoted as in: {name.text} says {state.text}",
                )
            scale = self.scales[name.key]
            if scale < 0:
                raise already_reported()
            return Proposition(scale, position_of(state, self.all[scale].states, name.text, "answer"))

        kinds = ("event",) if state else ("hypothesis", "event")
        self._names.find(name, *kinds, hint=self._hint(name))
        if name.key in self.hypotheses:
            return self.hypotheses[name.key]
        if name.key not in self.events:
            raise already_reported()
        event = self.events[name.key]
        states = self.all[event].states
        is_yes_no = self.all[event].is_yes_no
        if state and not is_yes_no:
            return Proposition(event, position_of(state, states, name.text, "state"))
        if state:
            raise fault(
                state.span, f"'{name.text}' is a yes/no event", f"write '{name.text}' or 'not {name.text}'"
            )
        if not is_yes_no:
            raise fault(
                name.span,
                f"'{name.text}' has the states {listing(states, most=6)}, so the claim must say which",
                f"write it as in: {name.text} is {as_written(states[0])}",
            )
        return Proposition(event, YES)

    def _hint(self, name: Name) -> str:
        kind = self._names.kind_of(name)
        if kind == "finding":
            return "a finding cannot be a condition or a claim; declare an event for it"
        if kind is None:
            for event in (self.all[index] for index in self.events.values()):
                for state, claim in zip(event.states, event.claims, strict=True):
                    if not event.is_yes_no and name_key(state) == name.key:
                        return f"it is a state of '{event.name}', so write: {claim}"
        return ""

    def _statement(self, speaker: Name, question: Proposition, claim: Claim) -> int:
        source = self._names.find(speaker, "source").declaration.name.text
        if speaker.key in self.scales:
            raise fault(
                speaker.span,
                f"'{source}' answers on a scale, so it cannot say yes or no",
                f"write '{source} answers …' with one of its answers",
            )
        about = (speaker.key, question.variable)
        if about not in self.statements:
            yes, no = self.wording(question), self.wording(question._replace(holds=False))
            claims = (f"{source} says {yes}", f"{source} says {no}")
            self.statements[about] = self.add(
                Variable("statement", claims[0], YES_NO, claims, claim.span, source, question)
            )
        first = self.all[self.statements[about]]
        if first.question != question:
            assert first.question
            raise fault(
                claim.span,
                f"'{source}' is asked a second question about the same subject: "
                f"'{self.wording(question)}' as well as '{self.wording(first.question)}'",
                "use one question throughout, with 'not' for the answer no; "
                + ANOTHER_OCCASION.format(source, first.name),
                (first.span, "the other question is here"),
            )
        return self.statements[about]
