"""The opinion's words for accounts, evidence and numbers, as plain text for the page's own controls."""

from cascade.model.case import Case
from cascade.model.declarations import Proposition
from cascade.model.quantities import Number
from cascade.report.document import Text, unmarked
from cascade.report.opinion.wording import Plain
from cascade.report.prose import opening

LONGEST_DESCRIPTION = 120


class Descriptions(Plain):
    def __init__(self, case: Case) -> None:
        super().__init__(case, LONGEST_DESCRIPTION)
        self._actions = {each.name for each in case.actions}

    def owner(self, owner_name: str) -> Text:
        return self.action(owner_name) if owner_name in self._actions else super().owner(owner_name)

    def of_number(self, number: Number) -> str:
        occurrence = number.identity.occurrence
        return unmarked(opening(self.number(number))) + (f" (no. {occurrence})" if occurrence > 1 else "")

    def of_claim(self, proposition: Proposition) -> str:
        """To stand alone, where one whole description needs no quotes."""
        text = unmarked(self.claim(proposition))
        return text[1:-1] if text.rfind("“") == 0 and text.endswith("”") else text
