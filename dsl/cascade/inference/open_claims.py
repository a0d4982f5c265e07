"""What a query may claim, in the words of the case -> the states of its variables."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from cascade.diagnostics.messages import CallError
from cascade.model.case import Case
from cascade.model.declarations import Proposition
from cascade.syntax.spelling import typed_key
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion


class Claimed(NamedTuple):
    states: dict[int, int]  # by variable
    denials: list[Proposition]  # that leave a variable more than one state


class OpenClaims:
    """Each state of an event, and each answer to an `ask`. Any other report might count something twice."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.variables = [event.variable for event in case.events if event.variable != case.compared]
        self.variables += [question.variable for question in case.questions if question.variable is not None]
        self._as_spelled = {
            claim: Proposition(variable, state)
            for variable in self.variables
            for state, claim in enumerate(case.variables[variable].claims)
        }

    @cached_property
    def _by_key(self) -> dict[str, Proposition]:
        """With the denial of each."""
        claims = {}
        for variable in self.variables:
            for state, holds in product(range(self._case.sizes[variable]), (False, True)):
                claim = Proposition(variable, state, holds)
                claims[typed_key(self._case.wording(claim))] = claim
        return claims

    def read(self, claims: Sequence[str]) -> Claimed:
        found = Claimed({}, [])
        for claim in claims:
            proposition = self._as_spelled.get(claim) or self._as_typed(claim)
            state = self._case.only_state(proposition)
            if state is None:
                found.denials.append(proposition)
            elif found.states.setdefault(proposition.variable, state) != state:
                raise CallError(f"'{claim}' contradicts another of the claims")
        return found

    def _as_typed(self, claim: str) -> Proposition:
        if (key := typed_key(claim)) not in self._by_key:
            raise CallError(
                f"'{claim}' is neither a state of an event nor an answer to an 'ask' line; {self._hint(key)}"
            )
        return self._by_key[key]

    def _hint(self, key: str) -> str:
        for variable in (self._case.variables[each] for each in self.variables):
            if typed_key(variable.name) == key.removeprefix("not "):
                return f"write {listing([repr(each) for each in variable.claims], 'or', most=6)}"
        wordings = {each: self._case.wording(claim) for each, claim in self._by_key.items()}
        return suggestion(key, wordings, "add an 'ask' line for a source that has not yet answered")
