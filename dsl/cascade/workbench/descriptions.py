"""The opinion's words for accounts, evidence and numbers, as plain text for the page's own controls."""

from cascade.model.case import Case
from cascade.model.declarations import Proposition
from cascade.model.quantities import Number
from cascade.report.document import Text, unmarked
from cascade.report.opinion.wording import Plain
from cascade.report.prose import Declared, opening

LONGEST_DESCRIPTION = 120


class Descriptions(Plain):
    def __init__(self, case: Case) -> None:
        super().__init__(case, LONGEST_DESCRIPTION)
        among = case.asks.among if case.asks else case.hypotheses
        declared: list[Declared] = [*case.events, *case.sources, *case.profiles, *case.findings, *among]
        self._by_name = {each.name: each for each in declared}
        self._actions = {each.name for each in case.actions}

    def _declared(self, owner_name: str) -> Declared | None:
        """An opinion names a few numbers and can search for their owners, but the sliders name them all."""
        return self._by_name.get(owner_name)

    def owner(self, owner_name: str) -> Text:
        return self.action(owner_name) if owner_name in self._actions else super().owner(owner_name)

    def of_number(self, number: Number) -> str:
        occurrence = number.identity.occurrence
        return unmarked(opening(self.number(number))) + (f" (no. {occurrence})" if occurrence > 1 else "")

    def of_claim(self, proposition: Proposition) -> str:
        """To stand alone, where one whole description needs no quotes."""
        text = unmarked(self.claim(proposition))
        return text[1:-1] if text.rfind("“") == 0 and text.endswith("”") else text
