"""Lines, arcs and circles in a sketch's plane, and the loops and faces that they form."""

from __future__ import annotations

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import Any

import Part
from FreeCAD import Vector

from .errors import Unreadable
from .linear import NEAR, TOLERANCE, Linear


@dataclass(frozen=True)
class Circle:
    """A radius of zero stands for a point, which a Hole can be centred on."""

    centre: Linear
    radius: Linear
    # Its index in the sketch that it was read from.
    source: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Edge:
    start: Linear
    end: Linear
    # tan(sweep / 4): zero for a line, positive for an anticlockwise arc.
    bulge: float
    source: int | None = field(default=None, compare=False)

    @property
    def centre(self) -> Linear:
        return (self.start + self.end) * 0.5 + (self.end - self.start) * (0.25j * (1 / self.bulge - self.bulge))

    @property
    def middle(self) -> complex:
        return (self.start.value + self.end.value) / 2 - 0.5j * (self.end.value - self.start.value) * self.bulge

    def reversed(self) -> Edge:
        return Edge(self.end, self.start, -self.bulge, self.source)


Curve = Circle | Edge
# One circle, or edges that each start where the one before ends.
Loop = list[Any]
# The boundary, then the holes.
Face = list[Loop]


def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def vector(point: complex) -> Vector:
    return Vector(point.real, point.imag, 0)


def flat(point: Vector) -> complex:
    return complex(point.x, point.y)


def is_circle(loop: Loop) -> bool:
    return isinstance(loop[0], Circle)


def mapped(loop: Loop, point: Callable[[Linear], Linear], radius: Callable[[Linear], Linear], turn: int = 1) -> Loop:
    """The loop with every point and radius replaced. `turn` is -1 if that mirrors it."""
    if is_circle(loop):
        return [replace(loop[0], centre=point(loop[0].centre), radius=radius(loop[0].radius))]
    return [Edge(point(edge.start), point(edge.end), edge.bulge * turn, edge.source) for edge in loop]


def area(loop: Loop) -> float:
    """Positive when the loop runs anticlockwise."""
    if is_circle(loop):
        return math.pi * loop[0].radius.value ** 2
    total, anchor = 0.0, loop[0].start.value
    for edge in loop:
        total += cross(edge.start.value - anchor, edge.end.value - anchor) / 2
        if edge.bulge:
            sweep = 4 * math.atan(edge.bulge)
            total += abs(edge.start.value - edge.centre.value) ** 2 * (sweep - math.sin(sweep)) / 2
    return total


def anticlockwise(loop: Loop) -> Loop:
    return loop if area(loop) >= 0 else [edge.reversed() for edge in reversed(loop)]


def reach(loop: Loop, direction: complex) -> float:
    """The greatest value of point · direction on the loop."""
    if is_circle(loop):
        return dot(loop[0].centre.value, direction) + loop[0].radius.value * abs(direction)
    points = [edge.start.value for edge in loop]
    for edge in loop:
        if edge.bulge and direction:
            centre, start = edge.centre.value, edge.start.value
            farthest = centre + abs(start - centre) * direction / abs(direction)
            if cross(edge.end.value - start, farthest - start) * edge.bulge < 0:
                points.append(farthest)
    return max(dot(point, direction) for point in points)


def bounds(loop: Loop) -> tuple[complex, complex]:
    return -complex(reach(loop, -1), reach(loop, -1j)), complex(reach(loop, 1), reach(loop, 1j))


def encloses(loop: Loop, point: complex) -> bool:
    if is_circle(loop):
        return abs(point - loop[0].centre.value) < loop[0].radius.value
    winding = 0.0
    for edge in loop:
        angle = cmath.phase((edge.end.value - point) * (edge.start.value - point).conjugate())
        # From inside its circle, an arc is always seen to turn its own way.
        if angle * edge.bulge < 0 and abs(point - edge.centre.value) < abs(edge.start.value - edge.centre.value):
            angle += math.copysign(math.tau, edge.bulge)
        winding += angle
    return abs(winding) > math.pi


def nest(loops: Iterable[Loop]) -> list[Face]:
    """The faces that FreeCAD makes of loops that do not cross: an island in a hole is a face of its own."""
    faces: list[Face] = []
    larger: list[tuple[float, Loop, Face]] = []
    for size, loop in sorted(((abs(area(loop)), loop) for loop in loops), key=lambda pair: -round(pair[0], 6)):
        # An odd direction, since circles tend to touch along an axis.
        probe = loop[0].centre.value + cmath.rect(loop[0].radius.value, 1) if is_circle(loop) else loop[0].middle
        around = (entry for entry in reversed(larger) if entry[0] > size + TOLERANCE and encloses(entry[1], probe))
        _, parent, face = next(around, (0, None, []))
        if not face or face[0] is not parent:
            face = []
            faces.append(face)
        face.append(loop)
        larger.append((size, loop, face))
    return faces


class Places:
    """Finds things by position."""

    def __init__(self, entries: Iterable[tuple[complex, Any]]) -> None:
        self._cells = defaultdict(list)
        for point, thing in entries:
            self._cells[round(point.real * 1e3), round(point.imag * 1e3)].append((point, thing))

    def near(self, point: complex) -> list[Any]:
        x, y = round(point.real * 1e3), round(point.imag * 1e3)
        cells = (self._cells.get(cell, ()) for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)))
        return [thing for cell in cells for place, thing in cell if abs(place - point) < NEAR]


def chain(curves: list[Curve]) -> list[Loop]:
    """Joins curves, in any order and direction, into loops whose ends meet exactly."""
    edges = [(index, curve) for index, curve in enumerate(curves) if isinstance(curve, Edge)]
    starts = Places((way.start.value, (index, way)) for index, edge in edges for way in (edge, edge.reversed()))
    loops: list[Loop] = []
    used = set()
    for first, curve in enumerate(curves):
        if first in used:
            continue
        loop: Loop = [curve]
        used.add(first)
        while isinstance(curve, Edge) and abs(loop[-1].end.value - curve.start.value) > NEAR:
            onward = [(index, way) for index, way in starts.near(loop[-1].end.value) if index not in used]
            if not onward:
                raise Unreadable("its sketch has an open outline")
            used.add(onward[0][0])
            loop.append(onward[0][1])
        if isinstance(curve, Edge):
            loop = [replace(edge, end=after.start) for edge, after in pairwise([*loop, curve])]
        loops.append(loop)
    return loops


def from_shape(edge: Part.Edge, source: int | None = None) -> Curve:
    """The curve of an OpenCascade edge in the XY plane."""
    carrier, first, last = edge.Curve, edge.FirstParameter, edge.LastParameter
    start, end = Linear(flat(edge.valueAt(first))), Linear(flat(edge.valueAt(last)))
    if isinstance(carrier, Part.Line):
        return Edge(start, end, 0.0, source)
    if not isinstance(carrier, Part.Circle):
        raise Unreadable("its sketch has curves other than lines, arcs and circles")
    if last - first > math.tau - 1e-9:
        return Circle(Linear(flat(carrier.Center)), Linear(carrier.Radius), source)
    return Edge(start, end, math.copysign(math.tan((last - first) / 4), carrier.Axis.z), source)


def to_shape(face: Face) -> Part.Face:
    def shape(curve: Curve) -> Part.Edge:
        if isinstance(curve, Circle):
            return Part.makeCircle(curve.radius.value, vector(curve.centre.value))
        start, end = vector(curve.start.value), vector(curve.end.value)
        return Part.Arc(start, vector(curve.middle), end).toShape() if curve.bulge else Part.makeLine(start, end)

    return Part.Face([Part.Wire([shape(curve) for curve in loop]) for loop in face], "Part::FaceMakerBullseye")
