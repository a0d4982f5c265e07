"""What the columns are called in the case, so that `batch` finds them by their headings."""

from collections.abc import Iterable
from itertools import chain, count

from cascade.syntax.limits import LONGEST_NAME
from cascade.syntax.naming import legal_name
from cascade.tables.io.cells import loose_key
from cascade.tables.io.layout import columns_named
from cascade.tables.learn.past_cases import PastCases
from cascade.tables.learn.readings import stem_and_unit


class EventNames:
    """No event takes a name that would draw another column of the table to it."""

    def __init__(self, cases: PastCases, positions: Iterable[int]) -> None:
        self._cases = cases
        self._taken: set[str] = set()
        self.of = {
            at: self._free([stem_and_unit(cases.heading(at))[0], cases.heading(at)], at) for at in positions
        }
        self.setting = self._free(["same_setting"], None)

    def _free(self, wanted: list[str], position: int | None) -> str:
        legal = [legal_name(each[: LONGEST_NAME - 10]) for each in wanted]
        numbered = (f"{legal[-1]}_v{number}" for number in count(2))
        for name in chain(legal, numbered):
            drawn = columns_named(self._cases.header, name)
            if loose_key(name) not in self._taken and set(drawn) <= {position}:
                break
        self._taken.add(loose_key(name))
        return name
