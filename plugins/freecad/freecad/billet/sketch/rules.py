"""What each of the Sketcher's constraints measures."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

from ..curves import cross, dot

# A geometry's index, and which of its points is meant. The numbers are the Sketcher's.
Ref = tuple[int, int]
WHOLE, START, END, CENTRE = range(4)
X_AXIS, Y_AXIS, ORIGIN = (-1, WHOLE), (-2, WHOLE), (-1, START)
# Where every point is. A circle's radius is kept under WHOLE.
State = dict[Ref, complex]

DIMENSIONS = {"Distance", "DistanceX", "DistanceY", "Radius", "Diameter", "Angle"}


class Rule(NamedTuple):
    """A constraint without its value. The kind "Arc" is ours: an arc's ends are equally far from its centre."""

    kind: str
    refs: tuple[Ref, ...]


def rule(kind: str, *refs: Ref | int) -> Rule:
    return Rule(kind, tuple(ref if isinstance(ref, tuple) else (ref, WHOLE) for ref in refs))


def measure(rule: Rule, at: State) -> list[float]:
    """A dimension's value, or numbers that are all zero when a relation holds.

    Raises KeyError for a constraint that is not known here, or that is on an ellipse or a spline.
    """
    refs, first = rule.refs, rule.refs[0][0]
    match rule.kind, len(refs):
        case "Arc", _:
            return [abs(at[first, END] - at[first, CENTRE]) - radius(at, first)]
        case "Coincident", _:
            return parts(at[refs[1]] - at[refs[0]])
        case "Horizontal" | "DistanceY", _:
            return [run(at, refs).imag]
        case "Vertical" | "DistanceX", _:
            return [run(at, refs).real]
        case "Parallel", _:
            return [cross(heading(at, first), heading(at, refs[1][0]))]
        case "Tangent" | "Perpendicular", _:
            return _meeting(rule, at)
        case "Equal", _:
            return [size(at, first) - size(at, refs[1][0])]
        case "PointOnObject", _:
            return [offset(at, at[refs[0]], refs[1][0])]
        case "Symmetric", _:
            middle = (at[refs[0]] + at[refs[1]]) / 2
            if refs[2][1]:
                return parts(middle - at[refs[2]])
            return [offset(at, middle, refs[2][0]), dot(at[refs[1]] - at[refs[0]], heading(at, refs[2][0]))]
        case "Radius", _:
            return [radius(at, first)]
        case "Diameter", _:
            return [2 * radius(at, first)]
        case "Distance", 1:
            return [size(at, first) * (sweep(at, first) if is_round(at, first) else 1)]
        case "Distance", 2:
            return [_distance(at, *refs)]
        case "Angle", 1:
            return [sweep(at, first) if is_round(at, first) else cmath.phase(heading(at, first))]
        case "Angle", 2:
            one, other = (heading(at, line) * (-1 if end == END else 1) for line, end in refs)
            return [cmath.phase(other / one)]
        case "Block", _:
            return [part for point in range(4) if (first, point) in at for part in parts(at[first, point])]
    raise KeyError(rule.kind)


def parts(point: complex) -> list[float]:
    return [point.real, point.imag]


def is_round(at: State, index: int) -> bool:
    return (index, CENTRE) in at


def radius(at: State, index: int) -> float:
    return at[index, WHOLE].real if (index, WHOLE) in at else abs(at[index, START] - at[index, CENTRE])


def size(at: State, index: int) -> float:
    return radius(at, index) if is_round(at, index) else abs(at[index, END] - at[index, START])


def sweep(at: State, index: int) -> float:
    return cmath.phase((at[index, END] - at[index, CENTRE]) / (at[index, START] - at[index, CENTRE])) % math.tau


def run(at: State, refs: tuple[Ref, ...]) -> complex:
    """From one point to another, along a line, or from the origin to a point."""
    if len(refs) == 2:
        return at[refs[1]] - at[refs[0]]
    index, position = refs[0]
    return at[refs[0]] if position else at[index, END] - at[index, START]


def heading(at: State, index: int, point: complex = 0) -> complex:
    """The unit direction of a line, or of a circle as it passes a point."""
    along = 1j * (point - at[index, CENTRE]) if is_round(at, index) else at[index, END] - at[index, START]
    return along / abs(along) if along else 1


def offset(at: State, point: complex, index: int) -> float:
    """The signed distance of a point from a line or a circle."""
    if is_round(at, index):
        return abs(point - at[index, CENTRE]) - radius(at, index)
    return cross(heading(at, index), point - at[index, START])


def _distance(at: State, one: Ref, other: Ref) -> float:
    if one[1]:
        return abs(at[other] - at[one] if other[1] else offset(at, at[one], other[0]))
    return abs(abs(offset(at, at[one[0], CENTRE], other[0])) - radius(at, one[0]))


def _meeting(rule: Rule, at: State) -> list[float]:
    one, other = (ref[0] for ref in rule.refs[:2])
    product = cross if rule.kind == "Tangent" else dot
    if points := [at[ref] for ref in rule.refs if ref[1]]:
        turn = product(heading(at, one, points[0]), heading(at, other, points[-1]))
        if len(rule.refs) == 3:
            return [turn]
        return [*(parts(points[1] - points[0]) if points[1:] else [offset(at, points[0], other)]), turn]
    if is_round(at, other):
        one, other = other, one
    if not is_round(at, one):
        turn = product(heading(at, one), heading(at, other))
        return [turn, offset(at, at[one, START], other)] if product is cross else [turn]
    clearance = offset(at, at[one, CENTRE], other)
    if product is cross:
        return [abs(clearance) - radius(at, one)]
    if is_round(at, other):
        return [abs(at[one, CENTRE] - at[other, CENTRE]) - math.hypot(radius(at, one), radius(at, other))]
    return [clearance]
