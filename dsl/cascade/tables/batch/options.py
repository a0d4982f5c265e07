"""What the user settles that a table leaves open."""

from collections.abc import Sequence
from typing import NamedTuple

from cascade.text.shell import shell_words


class BatchOptions(NamedTuple):
    """Columns are named as the table has them."""

    truth: str | None = None
    identifier: str | None = None
    observed: Sequence[str] = ()
    known: Sequence[str] = ()
    renamed: Sequence[tuple[str, str]] = ()  # the table's name, and the case's
    missing: Sequence[str] = ()  # codes for no answer: CODE, or COLUMN=CODE
    decimal: str = ""
    allow_extreme: Sequence[str] = ()
    truth_codes: Sequence[tuple[str, str]] = ()  # a cell of the truth, and the hypothesis that it means
    compared: Sequence[str] = ()  # existing scores: a column, or COLUMN=HYPOTHESIS
    about: str = ""  # what a yes says, from a source with no `ask`
    are_keywords: bool = False  # of `cascade.batch`, as against flags of the command
    is_one_query: bool = False  # `cascade.query`, which has only `allow_extreme`

    @property
    def columns(self) -> list[str]:
        named = [self.truth, self.identifier, *self.compared, *(theirs for theirs, _ in self.renamed)]
        return [name for name in named if name]

    def spelled(self, option: str, value: str) -> str:
        """An option as this user would write it, for a message."""
        if self.are_keywords:
            return f'{option}="{value}"'
        return f"--{option.replace('_', '-')} {shell_words(value)}"

    def blanking(self, column: str, code: str) -> str:
        """What to do about a code for no answer. In another column, the same 9 or `-` may be an answer."""
        return "leave it out" if self.is_one_query else f"add {self.spelled('missing', f'{column}={code}')}"

    def coding(self, code: str) -> str:
        if self.are_keywords:
            return f'truth_codes={{"{code}": "HYPOTHESIS"}}'
        return self.spelled("truth_code", f"{code}=HYPOTHESIS")

    @property
    def renaming(self) -> str:
        return 'columns={"THEIRS": "OURS"}' if self.are_keywords else "--column THEIRS=OURS"
