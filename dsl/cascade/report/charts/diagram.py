"""The model as a diagram, from the hypotheses through the events to the reports. Its layout depends on no font."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from cascade.model.case import Case
from cascade.model.declarations import NO, Evidence, Proposition, Variable
from cascade.report.charts import drawing as colours
from cascade.report.charts.drawing import Command, Drawing, Label, Path, Pen, Point
from cascade.report.charts.labels import shortened, wrapped
from cascade.report.charts.layered_layout import lay_out
from cascade.text.display import display_width
from cascade.text.phrases import counted

MOST_WITNESSES_APART = 12
MOST_BOXES_BEFORE_GROUPING = 30
MOST_BOXES = 80
MOST_ARROWS = 200
LINE, CHARACTER, PADDING, ARROW = 10.5, 4.7, 6, 5

ELSEWHERE, LATER = "only in a version", "came later"
UNANSWERED, INDIRECT, UNUSED = "not yet answered", "not heard directly", "not in evidence"

PENS = {
    "hypotheses": Pen(colours.BLUE, 1, colours.BLUE),
    "event": Pen(colours.BLUE, 0.8, colours.PALE_BLUE),
    "evidence": Pen(colours.INK, 0.8, colours.WHITE),
    "denial": Pen(colours.ORANGE, 0.8, colours.PALE_ORANGE),
    "unheard": Pen(colours.GREY, 0.7, colours.WHITE, (2.5, 2)),
    "known": Pen(colours.GREY, 0.7, colours.PALE),
}


class Box(NamedTuple):
    style: str
    title: str
    lines: tuple[str, ...]
    parents: tuple[int, ...]
    answer: str = ""  # yes, no, or one on a scale
    is_on_a_scale: bool = False
    owner: str = ""  # the name of the declaration that it stands for; a group has none

    @property
    def size(self) -> Point:
        widest = max([1.15 * display_width(self.title), *map(display_width, self.lines)])
        return max(66, CHARACTER * widest + 2 * PADDING), LINE * (1 + len(self.lines)) + 1.5 * PADDING


@dataclass
class Diagram(Drawing):
    boxes: list[tuple[Box, Point]] = field(default_factory=list)  # each with its centre


def model_diagram(case: Case) -> Diagram | None:
    """None if the model is too large to be read as a picture."""
    boxes = _grouped(case, _boxes(case), MOST_WITNESSES_APART)
    if len(boxes) > MOST_BOXES_BEFORE_GROUPING:
        boxes = _grouped(case, _tallied(case, _boxes(case)), 1)
    if len(boxes) > MOST_BOXES or sum(len(box.parents) for box in boxes.values()) > MOST_ARROWS:
        return None
    return _draw(boxes)


def _boxes(case: Case) -> dict[int, Box]:
    asserted = {item.variables[0]: item for item in (*case.evidence, *case.known) if item.proposition}
    unheard = _why_unheard(case)
    counted_findings = {item.label for item in case.evidence if not item.proposition}
    boxes = {}
    for index, variable in enumerate(case.variables):
        if index == case.compared:
            boxes[index] = _hypotheses_box(case)
        elif variable.kind == "event":
            boxes[index] = _event_box(
                case, index, asserted.get(index), came_later=unheard.get(index) == LATER
            )
        elif variable.kind == "statement":
            boxes[index] = _statement_box(case, index, asserted.get(index), unheard.get(index, UNUSED))
    for position, finding in enumerate(case.findings, len(case.variables)):
        why_not = unheard.get(finding.name, "not measured" if finding.is_open else UNUSED)
        note = "" if finding.name in counted_findings else why_not
        style = "unheard" if note else "evidence"
        boxes[position] = Box(style, shortened(finding.name, 24), (note or "finding",), finding.rows.parents)
    owners = [each.states[0] if each.kind == "hypotheses" else each.owner for each in case.variables]
    owners += [each.name for each in case.findings]
    return {key: box._replace(owner=owners[key]) for key, box in boxes.items()}


def _why_unheard(case: Case) -> dict[int | str, str]:
    """For variables, and for findings by their names. Of two reasons, the one that is set last is given."""

    def subject(item: Evidence) -> int | str:
        return item.proposition.variable if item.proposition else item.label

    asked = [each.variable for each in case.questions if each.variable is not None]
    retold = [each.question.variable for each in case.variables if each.question]
    reasons: dict[int | str, str] = dict.fromkeys(retold, INDIRECT)
    reasons.update(dict.fromkeys(map(subject, case.elsewhere), ELSEWHERE))
    reasons.update(dict.fromkeys(asked, UNANSWERED))
    return reasons | dict.fromkeys(map(subject, case.later_evidence), LATER)


def _hypotheses_box(case: Case) -> Box:
    shown = [shortened(hypothesis.name, 20) for hypothesis in case.hypotheses]
    if len(shown) > 5:
        shown[4:] = [f"and {len(shown) - 4} more"]
    return Box("hypotheses", "Hypotheses", tuple(shown), case.outer_parents(case.compared))


def _event_box(case: Case, index: int, item: Evidence | None, *, came_later: bool) -> Box:
    variable, style = case.variables[index], "event"
    lines = wrapped(case.event_of[index].description, 24, 3)
    if item and item.proposition:
        style = "known" if item.kind == "known" else "evidence"
        state = item.wording if variable.is_yes_no else _state(variable, item.proposition)
        lines.append(shortened(f"{item.kind}: {state}", 28))
    elif came_later:
        style, lines = "unheard", [LATER]
    return Box(style, shortened(variable.name, 24), tuple(lines), case.outer_parents(index))


def _statement_box(case: Case, index: int, item: Evidence | None, why_unheard: str) -> Box:
    variable, parents = case.variables[index], case.outer_parents(index)
    title = shortened(variable.source, 24)
    if not (item and item.proposition):
        return Box("unheard", title, (why_unheard,), parents)
    style = "known" if item.kind == "known" else "evidence"
    if not variable.question:
        answer = _state(variable, item.proposition)
        return Box(style, title, (shortened(f"answers {answer}", 28),), parents, answer, is_on_a_scale=True)
    answer = "no" if item.proposition.allows(NO) else "yes"
    if answer == "no" and style == "evidence":
        style = "denial"
    return Box(style, title, (f"says {answer}",), parents, answer)


def _state(variable: Variable, proposition: Proposition) -> str:
    state = variable.states[proposition.state]
    return state if proposition.holds else f"not {state}"


def _tallied(case: Case, boxes: dict[int, Box]) -> dict[int, Box]:
    """For a crowded model: an event's box counts the reports on it alone, in place of its description."""
    relied_on = {parent for box in boxes.values() for parent in box.parents}
    tallies: dict[int, Counter[str]] = {key: Counter() for key, box in boxes.items() if box.style == "event"}
    for key, box in list(boxes.items()):
        is_plain_report = box.answer and not box.is_on_a_scale and box.style != "known"
        subject = box.parents[0] if is_plain_report and len(box.parents) == 1 else None
        if subject in tallies and key not in relied_on and case.variables[subject].is_yes_no:
            tallies[subject][boxes.pop(key).answer] += 1
    for key, tally in tallies.items():
        counts = ", ".join(f"{tally[answer]:,} {answer}" for answer in ("yes", "no") if tally[answer])
        boxes[key] = boxes[key]._replace(lines=(f"reports: {counts}",) if counts else ())
    return boxes


def _grouped(case: Case, boxes: dict[int, Box], most_apart: int) -> dict[int, Box]:
    """Reports with the same parents become one box for each answer, where there are too many."""
    relied_on = {parent for box in boxes.values() for parent in box.parents}
    alike: dict[tuple[int, ...], dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for key, box in boxes.items():
        if key not in relied_on and (key >= len(case.variables) or case.variables[key].kind == "statement"):
            alike[box.parents][box.lines].append(key)
    for by_answer in alike.values():
        if sum(map(len, by_answer.values())) > most_apart:
            for first, *others in by_answer.values():
                if others:
                    boxes[first] = _as_group(
                        boxes[first], 1 + len(others), is_source=first < len(case.variables)
                    )
                for key in others:
                    del boxes[key]
    return boxes


def _as_group(box: Box, count: int, *, is_source: bool) -> Box:
    if not is_source:
        return box._replace(title=counted(count, "finding"), lines=(), owner="")
    verb = "answer" if box.is_on_a_scale else "say"
    lines = (shortened(f"{verb} {box.answer}", 28),) if box.answer else box.lines
    return box._replace(title=counted(count, "source"), lines=lines, owner="")


def _draw(boxes: dict[int, Box]) -> Diagram:
    arrows = list(dict.fromkeys((parent, key) for key, box in boxes.items() for parent in box.parents))
    layout = lay_out({key: box.size for key, box in boxes.items()}, arrows)
    picture = Diagram(layout.width, layout.height)
    for route in layout.routes:
        _draw_arrow(picture, route)
    for key, box in boxes.items():
        _draw_box(picture, box, layout.centres[key])
        picture.boxes.append((box, layout.centres[key]))
    return picture


def _draw_arrow(picture: Drawing, route: list[tuple[Point, Point]]) -> None:
    (start, _), (tip_x, tip_y) = route[-1]
    base = tip_x - ARROW
    route = [*route[:-1], ((min(start, base), tip_y), (base, tip_y))]
    commands: list[Command] = [("M", [route[0][0]]), ("L", [route[0][1]])]
    for (_, (from_x, from_y)), ((x, y), end) in pairwise(route):
        middle = (from_x + x) / 2
        commands += [("C", [(middle, from_y), (middle, y), (x, y)]), ("L", [end])]
    picture.paths.append(Path(commands, Pen(colours.GREY, 0.7)))
    head = [(tip_x, tip_y), (base, tip_y + 0.4 * ARROW), (base, tip_y - 0.4 * ARROW)]
    picture.line(head, Pen(colours.GREY, 0.5, colours.GREY), closed=True)


def _draw_box(picture: Drawing, box: Box, centre: Point) -> None:
    (width, height), (x, y) = box.size, centre
    picture.box(
        x - width / 2, y - height / 2, width, height, PENS[box.style], 7 if box.style == "event" else 1.5
    )
    colour = colours.WHITE if box.style == "hypotheses" else colours.INK
    for row, text in enumerate((box.title, *box.lines)):
        baseline = y - height / 2 + 0.75 * PADDING + 8 + row * LINE
        picture.labels.append(
            Label(x, baseline, text, "middle", 8.5 if row else 9, colour, not row, width - PADDING)
        )
