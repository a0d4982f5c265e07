"""Pictures as paths and labels, which both SVG and LaTeX can draw.

Labels stay text, set by the browser or by TeX, so they work in any script. Units are points, y downwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]
Command: TypeAlias = tuple[Literal["M", "L", "C", "Z"], Sequence[Point]]

# Blue and orange stay apart for colour-blind readers; nothing depends on colour alone.
INK, GREY, RULE, PALE, WHITE = "1c2127", "5b6470", "d3d8de", "f1f3f5", "ffffff"
BLUE, PALE_BLUE, ORANGE, PALE_ORANGE = "1f4e79", "e3edf6", "b4530a", "fbefe3"

# A cubic with its handles this far along the tangents is a quarter circle.
_KAPPA = 0.5523


class Pen(NamedTuple):
    stroke: str | None = INK
    width: float = 0.8
    fill: str | None = None
    dashes: tuple[float, ...] = ()


class Path(NamedTuple):
    commands: Sequence[Command]
    pen: Pen


class Label(NamedTuple):
    """`y` is the baseline. `room` is the width that the label may not pass."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    size: float = 9
    colour: str = INK
    is_bold: bool = False
    room: float = 0


def _through(points: Sequence[Point], closed: bool) -> list[Command]:
    commands: list[Command] = [("M", points[:1])]
    commands += [("L", [point]) for point in points[1:]]
    return [*commands, ("Z", [])] if closed else commands


@dataclass
class Drawing:
    width: float
    height: float
    paths: list[Path] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def line(self, points: Sequence[Point], pen: Pen, *, closed: bool = False) -> None:
        self.paths.append(Path(_through(points, closed), pen))

    def region(self, rings: Sequence[Sequence[Point]], pen: Pen) -> None:
        """A ring that runs the other way round is a hole."""
        self.paths.append(Path([command for ring in rings for command in _through(ring, True)], pen))

    def box(self, left: float, top: float, width: float, height: float, pen: Pen, radius: float = 0) -> None:
        right, bottom = left + width, top + height
        if not radius:
            self.line([(left, top), (right, top), (right, bottom), (left, bottom)], pen, closed=True)
            return
        near = radius * (1 - _KAPPA)
        commands: list[Command] = [("M", [(left + radius, top)])]
        for (x, y), (in_x, in_y), (out_x, out_y) in (
            ((right, top), (-1, 0), (0, 1)),
            ((right, bottom), (0, -1), (-1, 0)),
            ((left, bottom), (1, 0), (0, -1)),
            ((left, top), (0, 1), (1, 0)),
        ):
            commands.append(("L", [(x + in_x * radius, y + in_y * radius)]))
            handles = [(x + in_x * near, y + in_y * near), (x + out_x * near, y + out_y * near)]
            commands.append(("C", [*handles, (x + out_x * radius, y + out_y * radius)]))
        self.paths.append(Path([*commands, ("Z", [])], pen))

    def dot(self, centre: Point, radius: float, pen: Pen) -> None:
        self.box(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius, pen, radius)
