"""The diagram, and what each name in it stands for."""

from collections.abc import Iterable, Iterator, Sequence

from cascade.inference.results import Probabilities
from cascade.model.case import Case
from cascade.model.declarations import YES, Event
from cascade.report.case.composer import Composer
from cascade.report.case.definitions import definitions
from cascade.report.charts.diagram import MOST_BOXES_BEFORE_GROUPING, MOST_WITNESSES_APART, model_diagram
from cascade.report.document import Block, Column, Mark, Paragraph, Text
from cascade.report.numbering import numeric, weightiest
from cascade.report.prose import joined, name, names, together, words
from cascade.syntax.spelling import as_written
from cascade.text.figures import percent
from cascade.text.phrases import counted

MOST_STATES_SHOWN = 6
CAME_LATER = Mark("flag", "(came later)")


def model(composer: Composer) -> Iterator[Block]:
    case = composer.case
    if drawing := model_diagram(case):
        caption = (
            "The model. An arrow runs from a cause to what it affects. Rounded boxes are events that nobody has "
            "established; square ones are what was reported, observed or known."
        )
        if (
            len(case.sources) + len(case.findings) > MOST_WITNESSES_APART
            or len(case.variables) > MOST_BOXES_BEFORE_GROUPING
        ):
            caption += (
                " Where a box only counts sources or findings, the tables below name each, with its answer."
            )
        parts = f"{counted(len(case.events), 'event')} and {counted(len(case.evidence), 'item')} of evidence"
        yield composer.figure(
            caption, drawing, f"A diagram of the hypotheses, {parts}. The tables below list the same."
        )
    else:
        yield Paragraph(
            "The model is too large to be read as a diagram. The tables list what depends on what."
        )
    yield from _events(composer)
    yield from definitions(composer)
    yield from _sources(composer)
    yield from _findings(composer)


def _findings(composer: Composer) -> Iterator[Block]:
    case = composer.case
    if case.findings:
        only_in = {item.label: item.only_in for item in (*case.evidence, *case.elsewhere) if item.likelihood}
        later = {item.label for item in case.later_evidence if item.likelihood}
        weights = {item.label: own for item, own in zip(case.evidence, composer.item_weights, strict=True)}
        rows = [
            [
                name(each.name),
                (words(each.description), (" ", CAME_LATER) if each.name in later else ""),
                _causes(case, each.rows.parents),
                "not measured" if each.is_open else words(each.unit),
                names(only_in.get(each.name, ())),
            ]
            for each in case.findings
        ]
        yield from composer.table(
            "Findings",
            [*map(Column, ("Finding", "Description", "Depends on", "Unit", "Only in the version"))],
            rows,
            excerpt=weightiest(rows, [weights.get(each.name, 0) for each in case.findings]),
        )


def _parents(case: Case, event: Event) -> Sequence[int]:
    """As its rows name them, or else as they are declared."""
    return event.rows.parents if event.rows else case.outer_parents(event.variable)


def _causes(case: Case, variables: Iterable[int]) -> Text:
    causes = [case.variables[variable] for variable in dict.fromkeys(variables)]
    texts = ["the\u00a0hypotheses" if each.kind == "hypotheses" else name(each.name) for each in causes]
    return joined(texts, ", ")


def _events(composer: Composer) -> Iterator[Block]:
    case, posteriors = composer.case, composer.evaluation.events
    later = {item.proposition.variable for item in case.later_evidence if item.proposition}
    rows: list[list[Text]] = []
    for event in case.events:
        came_later = event.variable in later
        description = words(event.description), (" ", CAME_LATER) if came_later else ""
        rows.append([name(event.name), description, _causes(case, _parents(case, event))])
        if posteriors is not None:
            rows[-1].append("" if came_later else _probability(case, event, posteriors[event.name]))
    columns = [Column("Event"), Column("Description"), Column("Depends on")]
    caption = "Events"
    if posteriors is not None:
        caption += ", with how probable each is given the evidence and the prior"
        columns.append(numeric("Probability"))
    if rows:
        yield from composer.table(caption, columns, rows)


def _probability(case: Case, event: Event, found: Probabilities | None) -> Text:
    if found is None:
        return "too dense to compute"
    if case.variables[event.variable].is_yes_no:
        return percent(found.rational(YES))
    states = list(found)
    likeliest = sorted(range(len(states)), key=lambda state: -round(found.logs[state], 9))[:MOST_STATES_SHOWN]
    shares = [(name(states[each]), " ", percent(found.rational(each))) for each in sorted(likeliest)]
    return joined([*shares, "…"] if len(states) > MOST_STATES_SHOWN else shares, ", ")


def _sources(composer: Composer) -> Iterator[Block]:
    case = composer.case
    asked: dict[str, list[str]] = {source.name: [] for source in case.sources}
    for variable in case.variables:
        if variable.kind == "statement" and variable.question:
            asked[variable.source].append(case.wording(variable.question))
    said: dict[str, list[str]] = {source.name: [] for source in case.sources}
    later = {item.sources[0] for item in case.later_evidence if item.sources}
    weights = dict.fromkeys(said, 0.0)
    for item, weight in zip(case.evidence, composer.item_weights, strict=True):
        for source in item.sources:
            weights[source] = max(weight, weights[source])
        if item.sources:
            said[item.sources[0]].append(item.wording.removeprefix(as_written(item.sources[0]) + " "))
    rows = [
        [
            name(source.name),
            words(source.description),
            names(source.profiles),
            ("answers ", joined(map(name, source.answers), ", "))
            if source.scale
            else names(asked[source.name]),
            together(names(said[source.name]), (" ", CAME_LATER) if source.name in later else ""),
            _causes(case, (parent for rows in source.all_rows for parent in rows.parents)),
        ]
        for source in case.sources
    ]
    if rows:
        columns = [
            *map(Column, ("Source", "Description", "Profile", "Asked about", "Report", "Its rates depend on"))
        ]
        yield from composer.table("Sources", columns, rows, excerpt=weightiest(rows, list(weights.values())))
    if case.profiles:
        caption = "Profiles. The numbers of each are the same for all the sources that have it"
        rows = [[name(each.name), words(each.description), names(each.profiles)] for each in case.profiles]
        yield from composer.table(
            caption, [*map(Column, ("Profile", "Description", "Its own profile"))], rows
        )
