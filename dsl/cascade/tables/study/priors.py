"""The priors that a study's assessors were told, from options such as `accident=50%`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from cascade.diagnostics.messages import CallError
from cascade.syntax.naming import one_line
from cascade.tables.io.amounts import exact_amount
from cascade.tables.io.records import Records
from cascade.text.figures import in_decimal
from cascade.text.phrases import listing


def read_priors(records: Records, settings: Sequence[str]) -> dict[str, Fraction | None]:
    """By column. None stands for `rest`."""
    priors: dict[str, Fraction | None] = {}
    for setting in settings:
        name, _, written = (part.strip() for part in setting.rpartition("="))
        value = exact_amount(written)
        if not name or (value is None and written.lower() != "rest"):
            raise CallError(
                f"--prior {setting}: write a hypothesis and its prior, as in --prior accident=50%"
            )
        if value is not None and not 0 < value < 1:
            raise CallError(f"--prior {setting}: a prior lies between 0 and 1, as 0.25, 25% and 1/4 do")
        column = records.named(name, "--prior")
        if column in priors:
            raise CallError(f"--prior names '{one_line(column)}' twice")
        priors[column] = value
    return priors


def priors_of(hypotheses: Sequence[str], given: Mapping[str, Fraction | None]) -> tuple[Fraction, ...]:
    """Equal, if none is given. As in a case, they are never rescaled: a wrong total is a slip."""
    if not given:
        return (Fraction(1, len(hypotheses)),) * len(hypotheses)
    if missing := [f"'{one_line(name)}'" for name in hypotheses if name not in given]:
        raise CallError(f"no --prior is given for {listing(missing, most=8)}: give one for every hypothesis")
    total = sum((value for value in given.values() if value is not None), Fraction(0))
    rests = list(given.values()).count(None)
    if rests > 1:
        raise CallError("only one --prior can be 'rest'")
    if rests and total >= 1:
        raise CallError(f"the other priors total {in_decimal(total)}, which leaves nothing for 'rest'")
    if not rests and total != 1:
        raise CallError(f"the priors total {in_decimal(total)}, not 1: correct them, or give one as 'rest'")
    return tuple(given[name] or 1 - total for name in hypotheses)
