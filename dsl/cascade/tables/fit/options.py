"""What the user settles about a table of ratings or of studies."""

from typing import NamedTuple


class FitOptions(NamedTuple):
    truth: str = ""
    counts: str = ""
    yes: tuple[str, ...] = ()
    about: str = ""
    ignored: tuple[str, ...] = ()
    used: tuple[str, ...] = ()
    item: str = ""
    rater: str = ""
    rating: str = ""
    profile: str = ""
    name: str = ""  # of the test in a table of studies
    as_case: bool = False
    blank: str = ""  # the answer that a blank rating counts as
