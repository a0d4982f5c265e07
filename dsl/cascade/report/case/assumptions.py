"""What is taken as given, and each independence that the model assumes, in sentences about these sources."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cascade.compile.lints.dependent_sources import DependentSources, dependent_sources
from cascade.derivation.strands import Strands, witnesses_of
from cascade.inference.terms import settled_by
from cascade.model.case import Case
from cascade.model.declarations import FALSE_ALARM, HIT, Event
from cascade.model.quantities import exact_values
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Heading, Paragraph, Text
from cascade.report.prose import input_name, introduced, name, names, paragraphs, say, series, words

MOST_BULLETS = 8
# The opinion of a crowded case may cut a longer one.
LONGEST_QUESTION_KEPT = 320


def assumptions(composer: Composer) -> Iterator[Block]:
    case, details = composer.case, composer.case.details
    prose = [
        details.background,
        details.question if len(details.question) > LONGEST_QUESTION_KEPT else "",
        *(note.text for note in case.notes if note.keyword == "case"),
    ]
    yield from (Paragraph(each) for text in prose for each in paragraphs(text))
    if case.known:
        yield Heading("Taken as known")
        yield Paragraph(
            "This is background. It holds under every hypothesis, and has no weight in the ratio."
        )
        yield Bullets([introduced(case, item) for item in case.known])
    for title, texts in (
        ("Assumed by the author", details.assumptions),
        ("Not considered", details.not_considered),
    ):
        if texts:
            yield Heading(title)
            yield Bullets([words(text) for text in texts])
    yield Heading("Assumed by the model")
    yield Bullets(
        [
            _exclusive(case),
            *_informative(case),
            *_shared(composer),
            *_independent(composer),
            *_chains(case, _sharing(composer)),
            *_causes(case),
            *_base_rates(case),
        ]
    )
    if departures := composer.derivation.departures:
        yield Heading("Where the file departs from Schum and Kelly")
        yield Paragraph("The calculation allows for each of these. The paper’s closed form does not.")
        reasons = [(name(each.subject), ": ", words(each.reason), ".") for each in departures]
        yield from _capped(composer, "Departures", reasons)
    notes = [(name(note.about), ": ", words(note.text)) for note in case.notes if note.keyword != "case"]
    if notes:
        yield Heading("The author’s notes")
        yield from _capped(composer, "The author’s notes", notes, 2 * MOST_BULLETS)


def _capped(
    composer: Composer, title: str, items: Sequence[Text], most: int = MOST_BULLETS
) -> Iterator[Block]:
    yield Bullets(items[:most])
    if len(items) > most:
        yield Paragraph(f"The other {len(items) - most:,} are in the appendix.", is_aside=True)
        composer.appendix += [Heading(f"{title}, continued"), Bullets(items[most:])]


def _exclusive(case: Case) -> Text:
    also = " One of them is true." if case.priors in ("probabilities", "model") else " There may be others."
    wording = "{} cannot both be true.{}" if len(case.hypotheses) == 2 else "No two of {} can both be true.{}"
    return say(wording, names(each.name for each in case.hypotheses), also)


def _informative(case: Case) -> Iterator[Text]:
    heard = {case.variables[link].source for witness in witnesses_of(case) for _, link in witness.links}
    worthless, reversing, has_rates = [], [], False
    for source in (each for each in case.sources if each.name in heard):
        for row in (row for stage in source.stages for row in stage.rows.rows):
            rates, has_rates = exact_values(row.cells), True
            if rates[HIT] == rates[FALSE_ALARM]:
                worthless.append(source.name)
            elif rates[HIT] < rates[FALSE_ALARM]:
                reversing.append(source.name)
    if worthless:
        yield say(
            "Schum and Kelly’s Assumption 1 is that a source’s hit rate and false alarm rate differ. That does not "
            "always hold here for {}. Where they are equal, an answer says nothing about the claim.",
            names(worthless),
        )
    elif has_rates:
        yield (
            "Each source’s hit rate differs from its false alarm rate (Schum and Kelly’s Assumption 1), "
            "at the rates given under Inputs."
        )
    if reversing:
        yield say(
            "For {}, a yes can be more probable when the claim is false than when it is true. Such a report counts "
            "against what it says. The paper sets this impact reversal aside; the calculation allows for it.",
            names(reversing),
        )


def _sharing(composer: Composer) -> set[str]:
    return {user for each in composer.evaluation.learnt for user in each.users}


def _shared(composer: Composer) -> Iterator[Text]:
    learnt = composer.evaluation.learnt
    for each in learnt[:MOST_BULLETS]:
        yield say(
            "The true value of {} is not known, and is the same wherever it is used: for {}.",
            input_name(each.number),
            names(each.users),
        )
    if learnt[MOST_BULLETS:]:
        yield say(
            "The same holds for {}.", series([input_name(each.number) for each in learnt[MOST_BULLETS:]])
        )


def _dependence_sentence(group: DependentSources) -> Text:
    return say(
        "The calculation takes {} to err independently, but the raters in {} failed a test of that. "
        "So their reports may be given the wrong weight.",
        names(group.names),
        words(group.record),
    )


def _independent(composer: Composer) -> Iterator[Text]:
    case, workings = composer.case, composer.derivation.workings
    events = [working.event for working in workings if working.event]
    dependent = dependent_sources(case)
    yield from map(_dependence_sentence, dependent)
    for event in events[:MOST_BULLETS]:
        sources = [case.variables[each.witness.links[-1][1]].source for each in event.witnesses]
        if len(sources) > 1:
            wording = (
                "In reporting on {subject}, the sources {sources} make their mistakes independently: "
                "none was influenced by another, and they share no cause of error"
            )
            if len(_sharing(composer).intersection(sources)) > 1:
                wording = (
                    "In reporting on {subject}, none of the sources {sources} was influenced by another. "
                    "At given rates they make their mistakes independently"
                )
            if any(len(set(group.names).intersection(sources)) > 1 for group in dependent):
                wording = (
                    "In reporting on {subject}, the sources {sources} are treated as independent, against the result "
                    "of that test"
                )
            wording += "" if event.is_direct else ". Their rates are the same under every hypothesis"
        elif event.is_direct:
            continue
        else:
            wording = "What {sources} says depends on the hypotheses only through {subject}"
        yield say(wording + " (Assumption 2).", subject=name(event.subject), sources=names(sources))
    if events[MOST_BULLETS:]:
        yield say(
            "The same holds for the reports on {}.", names(event.subject for event in events[MOST_BULLETS:])
        )
    if len(workings) > 1:
        parts = [
            say("the reports on {}", name(each.event.subject)) if each.event else names(each.labels, 3)
            for each in workings
        ]
        yield say(
            "Under any one hypothesis, these parts of the evidence tell about each other only through the numbers "
            "that they share: {}."
            if composer.evaluation.learnt
            else "Under any one hypothesis, these parts of the evidence tell nothing about each other, so their ratios "
            "multiply: {}.",
            series([(f"({each.tag}) ", part) for each, part in zip(workings, parts, strict=True)]),
        )
    if len(events) < len(workings) or composer.derivation.why_no_formula:
        yield (
            "Each event, report and finding depends directly only on what the next section lists for it. "
            "Once that and its numbers are fixed, it is independent of everything but its own consequences."
        )


def _chains(case: Case, sharing: set[str]) -> Iterator[Text]:
    settled = settled_by(case, case.known)
    conditional = sharing | {
        source.name
        for source in case.sources
        if any(parent not in settled for rows in source.all_rows for parent in rows.parents)
    }

    def said_of(sources: list[str], plainly: str, with_conditions: str) -> Iterator[Text]:
        """Rates that depend on something unknown tie a source to it, so less can be said of that source."""
        for wording, is_conditional in ((plainly, False), (with_conditions, True)):
            if chosen := [source for source in sources if (source in conditional) == is_conditional]:
                yield say(wording, names(chosen))

    questions = [
        (each.source, each.question) for each in case.variables if each.kind == "statement" and each.question
    ]
    yield from said_of(
        [source for source, count in Counter(source for source, _ in questions).items() if count > 1],
        "A mistake by {} on one subject makes a mistake on another no more likely.",
        "Mistakes by {} on different subjects are linked only through the rates, and what those depend on.",
    )
    if staged := [source.name for source in case.sources if len(source.stages) > 1]:
        yield say("Each stage of {} works only on what the stage before it gave.", names(staged))
    yield from said_of(
        [source for source, question in questions if case.variables[question.variable].source],
        "Hearsay from {} passes on what another source said, and rests on no knowledge of the matter itself.",
        "Hearsay from {} bears on the matter only through what another source said, and what its own rates depend on.",
    )


def _causes(case: Case) -> Iterator[Text]:
    if caused := [event.name for event in case.events if event.causes or event.certain_causes]:
        yield say(
            r"Each cause of {} acts alone, and none helps or hinders another. The event has the probability "
            r"$1 - \prod_i (1 - p_i)$, over the causes that hold. It has no cause but those under Inputs.",
            names(caused),
        )


def base_rate_events(case: Case) -> list[Event]:
    """The prior of a compared event cancels from the ratio, unless its table is in a strand of the evidence."""
    causes: set[int] = set()
    for strand in Strands(case).each if case.parents[case.compared] and not case.asks else ():
        tables = {term.table_of for term in strand.terms}
        if case.compared in tables:
            causes |= {each for each in case.with_ancestors([case.compared]) if each in tables}
    causes -= settled_by(case, case.known).keys()
    return [event for event in case.events if event.variable in causes]


def _base_rates(case: Case) -> Iterator[Text]:
    if events := base_rate_events(case):
        yield say(
            "The evidence bears on causes of {}, so the ratio itself depends on the base rates of {}.",
            name(case.variables[case.compared].name),
            names((event.name for event in events), 20),
        )
