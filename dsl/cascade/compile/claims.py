"""Claims -> propositions. Whatever a source says, or is mentioned as saying, becomes a variable here."""

from cascade.compile.budget import ORDINARY_WORDING, Budget, Resource
from cascade.compile.names import Names, Positions
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.declarations import YES, YES_NO, Proposition, Variable, Wording
from cascade.syntax.spelling import as_written, name_key
from cascade.syntax.tree import Claim, Name
from cascade.text.phrases import listing

ANOTHER_OCCASION = (
    "if it was a separate occasion, declare that as a source of its own ('source {0}_again'), with rates "
    "that depend on the first answer ('given {1}: …')"
)


class Variables:
    """Hypotheses, events and scale sources are entered by their readers, before any claim is resolved."""

    def __init__(self, names: Names, budget: Budget) -> None:
        self.budget = budget
        self.all: list[Variable] = []
        self.hypotheses: dict[str, Proposition] = {}
        self.events: dict[str, int] = {}
        self.scales: dict[str, int] = {}
        self.unreadable_sources: set[str] = set()
        self.statements: dict[tuple[str, int], int] = {}  # (source, subject) -> what it says about that
        self._names = names
        self._positions: dict[int, Positions] = {}
        self._claim_of_state: dict[str, tuple[str, str]] | None = None

    def add(self, variable: Variable) -> int:
        if len(variable.claims[0]) > ORDINARY_WORDING:
            self.budget.spend(Resource.WORDING, sum(map(len, variable.claims)), variable.span)
        self.all.append(variable)
        return len(self.all) - 1

    def positions(self, variable: int) -> Positions:
        if variable not in self._positions:
            self._positions[variable] = Positions(self.all[variable].states)
        return self._positions[variable]

    def wording(self, proposition: Proposition) -> str:
        return self.all[proposition.variable].wording(proposition.state, proposition.holds)

    def text_of(self, wording: Wording) -> str:
        return "".join([each if isinstance(each, str) else self.wording(each) for each in wording])

    def resolve(self, claim: Claim) -> Proposition:
        proposition = self._innermost(claim)
        for speaker in reversed(claim.speakers):
            proposition = Proposition(self._statement(speaker, proposition, claim), YES)
        return Proposition(proposition.variable, proposition.state, False) if claim.denied else proposition

    def _innermost(self, claim: Claim) -> Proposition:
        name, state = claim.subject, claim.state
        if claim.verb == "answers" and state:
            self.find_source(name)
            if name.key in self.unreadable_sources:
                raise already_reported()
            if name.key not in self.scales:
                raise fault(
                    name.span,
                    f"'{name.text}' has no scale of answers",
                    f"a yes/no source is quoted as in: {name.text} says {state.text}",
                )
            scale = self.scales[name.key]
            return Proposition(scale, self.positions(scale).of(state, name.text, "answer"))

        kinds = ("event",) if state else ("hypothesis", "event")
        self._names.find(name, *kinds, hint="" if name.key in self.events else self._hint(name))
        if name.key in self.hypotheses:
            return self.hypotheses[name.key]
        if name.key not in self.events:
            raise already_reported()
        event = self.events[name.key]
        states = self.all[event].states
        is_yes_no = self.all[event].is_yes_no
        if state and not is_yes_no:
            return Proposition(event, self.positions(event).of(state, name.text, "state"))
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

    def find_source(self, name: Name) -> str:
        is_profile = self._names.kind_of(name) == "profile"
        hint = f"declare a source that is like it, as in: source alice like {name.text}" if is_profile else ""
        return self._names.find(name, "source", hint=hint).declaration.name.text

    def _hint(self, name: Name) -> str:
        kind = self._names.kind_of(name)
        if kind == "finding":
            return "a finding cannot be a condition or a claim; declare an event for it"
        if kind is not None:
            return ""
        if self._claim_of_state is None:
            self._claim_of_state = {
                name_key(state): (event.name, claim)
                for event in (self.all[index] for index in reversed(self.events.values()))
                for state, claim in zip(event.states, event.claims, strict=True)
                if not event.is_yes_no
            }
        owner, claim = self._claim_of_state.get(name.key, ("", ""))
        return owner and f"it is a state of '{owner}', so write: {claim}"

    def _statement(self, speaker: Name, question: Proposition, claim: Claim) -> int:
        source = self.find_source(speaker)
        if speaker.key in self.scales:
            raise fault(
                speaker.span,
                f"'{source}' answers on a scale, so it cannot say yes or no",
                f"write '{source} answers …' with one of its answers",
            )
        about = (speaker.key, question.variable)
        if about not in self.statements:
            subject = self.all[question.variable]
            yes, no = subject.wording(question.state), subject.wording(question.state, holds=False)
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
