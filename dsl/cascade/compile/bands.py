"""`bands` lines, and the values that fall into them."""

from cascade.compile.draft import Draft
from cascade.compile.expressions import is_constant
from cascade.compile.notation import notation_of, shared_notation
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.declarations import Bands, Event, Notation, Proposition
from cascade.syntax import tree
from cascade.syntax.spelling import as_written


def read_bands(draft: Draft, written: tree.Bands) -> Bands:
    *ended, last = written.each
    if last.edge is not None:
        hint = (
            f"add a band with no end, as in: {as_written(last.name.text)} below {last.edge.span.text}, high"
        )
        raise fault(last.edge.span, "the last band takes all higher values, so it has no end", hint)
    ends = [_edge_of(band) for band in ended]
    edges = [draft.numbers.constant(each).value for each in ends]
    has_its_edge = [band.has_its_edge for band in ended]
    places = list(zip(edges, has_its_edge, strict=True))
    for before, after, end in zip(places, places[1:], ends[1:], strict=False):
        if after <= before:
            hint = "list the bands from the lowest to the highest; if one edge has a % sign, each needs it"
            raise fault(end.span, "this band ends no higher than the one before it", hint)
    wordings = _wordings([" ".join(each.span.text.split()) for each in ends], has_its_edge)
    notations = (notation_of(each, {}) for each, edge in zip(ends, edges, strict=True) if edge)
    return Bands(tuple(edges), tuple(has_its_edge), shared_notation(notations), wordings)


def _wordings(edges: list[str], has_its_edge: list[bool]) -> tuple[str, ...]:
    wordings, floor = [], ""
    for edge, is_kept in zip(edges, has_its_edge, strict=True):
        top = f"up to {edge}" if is_kept else f"below {edge}"
        wordings.append(f"{floor} and {top}" if floor else top)
        floor = f"above {edge}" if is_kept else f"from {edge}"
    return *wordings, floor


def _edge_of(band: tree.Band) -> tree.Expression:
    if band.edge is None:
        hint = f"write it as in: {as_written(band.name.text)} below 10"
        raise fault(band.name.span, f"the band '{band.name.text}' does not say where it ends", hint)
    if not is_constant(band.edge):
        raise fault(band.edge.span, "the end of a band is one plain number", "write the number itself")
    return band.edge


def banded_claim(draft: Draft, name: tree.Name, value: tree.Expression) -> tuple[Proposition, str]:
    """The band that a value is in, and the value with its unit."""
    if draft.names.kind_of(name) == "finding":
        hint = f"under the finding, write: measured {value.span.text}"
        raise fault(name.span, f"'{name.text}' is a finding, which holds its own value", hint)
    draft.names.find(name, "event")
    if (event := draft.events.get(name.key)) is None:
        raise already_reported()
    bands = _bands_of(draft, event, name)
    if not is_constant(value):
        hint = f"write it as in: {name.text} = 14.2; or name the band: {draft.variables.all[event.variable].claims[0]}"
        raise fault(value.span, "the value of an event with bands is one plain number", hint)
    number, text = draft.numbers.constant(value).value, " ".join(value.span.text.split())
    if number and {notation_of(value, {}), bands.notation} == {Notation.PLAIN, Notation.PERCENT}:
        hint = "write the value and the ends of the bands in the same way"
        raise fault(value.span, f"either this or the bands of '{event.name}' lack a % sign", hint)
    reading = text if not event.unit or text.endswith(event.unit) else f"{text} {event.unit}"
    band = Proposition(event.variable, bands.state_of(number))
    if bands.is_off_the_scale(number):
        unit = f", which are in {event.unit}" if event.unit else ""
        where, mend = "far from", "check its unit"
        if number < 0:
            where, mend = "below 0, and far from", "if it means 'not measured', remove this line"
        draft.log.warn(
            value.span,
            f"{text} is {where} the bands of '{event.name}'{unit}",
            f"{mend}; if it is real, name the band: {draft.variables.wording(band)}",
        )
    return band, reading


def _bands_of(draft: Draft, event: Event, name: tree.Name) -> Bands:
    if event.bands is None:
        claim = draft.variables.all[event.variable].claims[0]
        hint = f"write it as in: {claim}; or give it a line such as: bands low below 10, high"
        raise fault(name.span, f"'{event.name}' has no bands, so it takes no value", hint)
    return event.bands
