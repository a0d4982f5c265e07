"""What a query may claim, in the words of the case -> the states of its variables."""

from collections.abc import Sequence
from functools import cached_property

from cascade.diagnostics.messages import CallError
from cascade.model.case import Case
from cascade.syntax.spelling import typed_key
from cascade.text.suggestions import suggestion


class OpenClaims:
    """Each state of an event, and each answer to an `ask`. Any other report might count something twice."""

    def __init__(self, case: Case) -> None:
        self.variables = [event.variable for event in case.events if event.variable != case.compared]
        self.variables += [question.variable for question in case.questions if question.variable is not None]
        self._as_spelled = {
            claim: (variable, state)
            for variable in self.variables
            for state, claim in enumerate(case.variables[variable].claims)
        }

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {typed_key(claim): claim for claim in self._as_spelled}

    def states(self, claims: Sequence[str]) -> dict[int, int]:
        states: dict[int, int] = {}
        for claim in claims:
            variable, state = self._as_spelled.get(claim) or self._as_typed(claim)
            if states.setdefault(variable, state) != state:
                raise CallError(f"'{claim}' contradicts another of the claims")
        return states

    def _as_typed(self, claim: str) -> tuple[int, int]:
        if (key := typed_key(claim)) not in self._by_key:
            hint = suggestion(key, self._by_key, "add an 'ask' line for a source that has not yet answered")
            raise CallError(
                f"'{claim}' is neither a state of an event nor an answer to an 'ask' line; {hint}"
            )
        return self._as_spelled[self._by_key[key]]
