"""What makes a file of sources into a case that `batch` can run: the question, its prior, and the `ask` lines."""

from collections.abc import Sequence

from cascade.model.declarations import NO, YES
from cascade.syntax.naming import quoted
from cascade.syntax.writing import basis, counts_row, labels
from cascade.tables.fit.fitting import RatingsFit
from cascade.tables.io.cells import loose_key
from cascade.text.phrases import counted


def compared_event(fit: RatingsFit, event: str) -> list[list[str]]:
    """Its prior is the prevalence in the table."""
    classes, counts = fit.ratings.classes, [round(each) for each in fit.tallies.items.tolist()]
    if classes.is_yes_no:
        row = f"  probability {counts[YES]} of {counts[YES] + counts[NO]}"
    else:
        row = counts_row("", labels(classes.answers), counts)
    how = "The prevalence" if fit.ratings.is_verified.all() else "The fitted prevalence"
    source = (
        f"{how} among the {counted(fit.items, 'item')} in {fit.path.name}, which may not be that of new cases"
    )
    return [[f"compare {event}"], [f"event {event}", row, basis(source)]]


def ask_line(source: str, about: str, heading: str = "") -> str:
    """A scale source is asked `about` nothing. The answers are in the column with that `heading`."""
    line = f"ask {source} about {about}" if about else f"ask {source}"
    return f"{line} as {quoted(heading)}" if heading and loose_key(heading) != loose_key(source) else line


def two_hypotheses(name: str, sources: Sequence[str]) -> tuple[list[str], list[str]]:
    """With no priors, since studies of accuracy do not tell a prevalence; and the `ask` lines."""
    return [f"hypothesis {name}", f"hypothesis no_{name}"], [ask_line(each, name) for each in sources]
