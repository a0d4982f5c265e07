"""A section for each contrast, written by the same functions as the case's own sections."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from cascade.inference.results import Pair
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Heading, Paragraph
from cascade.report.prose import about
from cascade.report.sentences import weighting_sentence

Writer = tuple[str, Callable[[Composer], Iterable[Block]]]  # with its title
Outline = tuple[str, str, Iterable[Block]]  # as for `Numbering.sections`


def own_parts(composer: Composer, writers: Sequence[Writer]) -> list[Outline]:
    """Beside contrasts, a title says that its section is about the hypotheses."""
    about = ", between the hypotheses" if composer.case.contrasts else ""
    return [(write.__name__, title + about, write(composer)) for title, write in writers]


def contrast_parts(composer: Composer, writers: Sequence[Writer]) -> list[Outline]:
    return [
        (f"contrast-{number}", f"Contrast: {each.case.contrast_name}", _blocks(each, writers))
        for number, each in enumerate(composer.contrasts, 1)
    ]


def _blocks(composer: Composer, writers: Sequence[Writer]) -> Iterator[Block]:
    case = composer.case
    opening = "This section weighs the same evidence, in the same model, between {first} and {other}. "
    yield Paragraph((about(opening, case, Pair(0, 1)), weighting_sentence(case)))
    for title, write in writers:
        if blocks := list(write(composer)):
            yield from blocks if isinstance(blocks[0], Heading) else (Heading(title), *blocks)
