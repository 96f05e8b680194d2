"""A sketch's geometry as points that move with the named dimensions."""

from __future__ import annotations

import cmath
from collections.abc import Iterator, Mapping
from typing import Any

import Part

from ..curves import Circle, Curve, Loop, flat, vector
from ..linear import Linear, nudges, significant
from .freedom import settle
from .rules import CENTRE, END, START, WHOLE, Ref, Rule, State, measure

# Within this, in millimetres or radians, a relation is exact. OpenCascade tells apart anything larger.
EXACT = 1e-7

# The points of one line, arc, circle or point.
Points = dict[int, Linear]


def points_of_curve(curve: Curve) -> Points:
    if isinstance(curve, Circle):
        return {CENTRE: curve.centre, WHOLE: curve.radius} if curve.radius.value else {START: curve.centre}
    if curve.bulge < 0:
        curve = curve.reversed()
    return {START: curve.start, END: curve.end} | ({CENTRE: curve.centre} if curve.bulge else {})


def points_of_geometry(geometry: Any) -> Points:
    """Empty for an ellipse or a spline."""
    if isinstance(geometry, Part.Point):
        return {START: Linear(complex(geometry.X, geometry.Y))}
    if isinstance(geometry, Part.Circle):
        return {CENTRE: Linear(flat(geometry.Center)), WHOLE: Linear(geometry.Radius)}
    if isinstance(geometry, Part.LineSegment):
        return {START: Linear(flat(geometry.StartPoint)), END: Linear(flat(geometry.EndPoint))}
    if isinstance(geometry, Part.ArcOfCircle):
        start, end = [geometry.StartPoint, geometry.EndPoint][:: 1 if geometry.Axis.z > 0 else -1]
        return {START: Linear(flat(start)), END: Linear(flat(end)), CENTRE: Linear(flat(geometry.Center))}
    return {}


def shaped(points: Points, geometry: Any = None) -> Any:
    """Sketcher geometry at the points. Reshaping existing geometry keeps the identity that faces are named by."""
    at = {position: point.value for position, point in points.items()}
    if WHOLE in at:
        geometry = geometry or Part.Circle()
        geometry.Center, geometry.Radius = vector(at[CENTRE]), at[WHOLE].real
    elif CENTRE in at:
        geometry = geometry or Part.ArcOfCircle(Part.Circle(), 0, 1)
        geometry.Axis, geometry.XAxis = Part.Circle().Axis, vector(1)
        geometry.Center, geometry.Radius = vector(at[CENTRE]), abs(at[START] - at[CENTRE])
        start, end = (cmath.phase(at[position] - at[CENTRE]) for position in (START, END))
        geometry.setParameterRange(start, start + (end - start) % cmath.tau)
    elif END in at:
        geometry = geometry or Part.LineSegment()
        # A line may at no time have both ends in one place.
        geometry.EndPoint = vector(at[START] + flat(geometry.StartPoint) * 0.3 + 1e7j)
        geometry.StartPoint, geometry.EndPoint = vector(at[START]), vector(at[END])
    else:
        geometry = geometry or Part.Point()
        geometry.X, geometry.Y = at[START].real, at[START].imag
    return geometry


class Layout:
    """Geometry under the Sketcher's indices. Negative ones are the axes and external geometry, which cannot move."""

    def __init__(self, dimensions: Mapping[str, float]) -> None:
        self.dimensions = dimensions
        self.geometry: dict[int, Points] = {}
        self.loops: list[Loop] = []
        # Where things are now, with each dimension nudged, and with all of them nudged.
        self.state: State = {}
        self._nudges = nudges(dimensions)
        self._nudged: dict[str, State] = {name: {} for name in dimensions}
        self._shaken: State = {}

    def put(self, index: int, points: Points) -> None:
        self.geometry[index] = points
        for position, point in points.items():
            self.state[index, position] = point.value
            self._shaken[index, position] = point.at(self._nudges)
            for name, state in self._nudged.items():
                state[index, position] = point.value + point.rates.get(name, 0) * self._nudges[name]

    def append(self, points: Points) -> int:
        index = max(-1, *self.geometry) + 1
        self.put(index, points)
        return index

    def point(self, ref: Ref) -> Linear:
        return self.geometry[ref[0]][ref[1]]

    def refs(self) -> Iterator[Ref]:
        return (ref for ref in self.state if ref[0] >= 0 and ref[1] != WHOLE)

    def holds(self, relation: Rule, tolerance: float = EXACT) -> bool:
        """Whether a relation holds now, and whatever the dimensions become."""
        states = (self.state, self._shaken) if self.dimensions else (self.state,)
        return all(abs(error) < tolerance for state in states for error in measure(relation, state))

    def value(self, dimension: Rule) -> Linear | None:
        """What a dimension measures. None if that is not in proportion to the named dimensions."""
        (now,) = measure(dimension, self.state)
        rates = {name: (measure(dimension, at)[0] - now) / self._nudges[name] for name, at in self._nudged.items()}
        value = Linear(now, significant(rates))
        return value if abs(value.at(self._nudges) - measure(dimension, self._shaken)[0]) < EXACT else None

    def settle(self, movable: set[int], wishes: list[tuple[Rule, float]]) -> None:
        """Lets construction geometry follow the rest."""
        now = settle(self.state, movable, wishes)
        start = {ref: place for ref, place in now.items() if ref[0] in movable}
        nudged = {name: settle(state | start, movable, wishes) for name, state in self._nudged.items()}

        def followed(ref: Ref) -> Linear:
            rates = {name: (state[ref] - now[ref]) / self._nudges[name] for name, state in nudged.items()}
            return Linear(now[ref], significant(rates))

        for index in movable:
            self.put(index, {position: followed((index, position)) for position in self.geometry[index]})
