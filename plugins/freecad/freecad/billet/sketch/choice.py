"""Chooses constraints: the most natural first, each only if it takes away freedom that those before it leave."""

from __future__ import annotations

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from ..curves import is_circle
from ..linear import Linear
from .freedom import Equations, linearise
from .layout import EXACT, Layout, Points
from .rules import (
    CENTRE,
    DIMENSIONS,
    END,
    ORIGIN,
    START,
    WHOLE,
    X_AXIS,
    Y_AXIS,
    Ref,
    Rule,
    heading,
    measure,
    rule,
    size,
)

# How far a constraint must be from following from the others. Nearness leaves the solver ill-conditioned.
_CLEAR, _FAIR, _BARE = 0.5, 0.05, 1e-4
_AXES = (("DistanceX", "Vertical", Y_AXIS, lambda z: z.real), ("DistanceY", "Horizontal", X_AXIS, lambda z: z.imag))

T = TypeVar("T")


class Ring(NamedTuple):
    """Points evenly spaced on a construction circle: a polygon's corners, or holes, each with a spoke."""

    circle: int
    points: list[Ref]
    spokes: list[int]


def add_rings(layout: Layout, guide: Callable[[Points], int], is_new: Callable[[int], bool]) -> list[Ring]:
    """Finds regular polygons and bolt circles. `guide` gives the index of construction geometry, adding it if need be."""
    polygons = [
        [_ends(layout, edge)[0] for edge in loop]
        for loop in layout.loops
        if len(loop) not in (1, 2, 4) and not any(edge.bulge for edge in loop)
    ]
    circles = [loop[0].source for loop in layout.loops if is_circle(loop) and loop[0].radius.value]
    holes = _grouped(((index, CENTRE) for index in circles), lambda ref: _key(layout.point((ref[0], WHOLE))))
    has_round_outline = len(holes) > 1 or any(name.endswith("circle_diameter") for name in layout.dimensions)
    rings = []
    for points in polygons + [group for group in holes if len(group) > 2 and (len(group) != 4 or has_round_outline)]:
        centre = sum(map(layout.point, points), Linear(0j)) * (1 / len(points))
        points = sorted(points, key=lambda ref: (cmath.phase(layout.state[ref] - centre.value) + 1e-9) % math.tau)
        first = layout.point(points[0]) - centre
        if abs(first.value) < EXACT or not any(is_new(ref[0]) for ref in points):
            continue
        turn = cmath.rect(1, math.tau / len(points))
        radius = first * (abs(first.value) / first.value)
        errors = [layout.point(ref) - centre - first * turn**count for count, ref in enumerate(points)]
        if all(abs(error.value) < EXACT and not error.rates for error in [*errors, radius.map(lambda z: z.imag)]):
            circle = guide({CENTRE: centre, WHOLE: radius.map(lambda z: z.real)})
            spokes = [guide({START: centre, END: layout.point(ref)}) for ref in points if ref[1] == CENTRE]
            rings.append(Ring(circle, points, spokes))
    return rings


def choose(layout: Layout, rings: list[Ring], kept: list[Rule], is_wanted: Callable[[Rule], bool]) -> list[Rule]:
    """Constraints that, with those kept, leave no freedom, repeat nothing, and follow the named dimensions."""
    movable = {index for index in layout.geometry if index >= 0}
    freedom = sum(1 if position == WHOLE else 2 for index, position in layout.state if index >= 0)
    equations = Equations()
    arcs = [rule("Arc", index) for index in movable if len(layout.geometry[index]) == 3]
    for given in arcs + kept:
        for row in linearise(given, layout.state, movable):
            equations.add([row], _BARE)

    def takes(candidate: Rule, margin: float, first_row: int = 0) -> bool:
        if len(equations) == freedom or not is_wanted(candidate):
            return False
        if candidate.kind in DIMENSIONS:
            value = layout.value(candidate)
            if value is None or (
                value.rates if candidate.kind == "Angle" else abs(value.value) < EXACT and not value.rates
            ):
                return False
        elif not layout.holds(candidate):
            return False
        return equations.add(linearise(candidate, layout.state, movable)[first_row:], margin)

    joints = [Rule("Coincident", refs) for refs in _joints(layout)]
    chosen = [joint for joint in joints if takes(joint, _BARE)]
    for index, joint in enumerate(chosen):
        # The Sketcher's tangency between ends includes their coincidence, which has been counted.
        smooth = Rule("Tangent", joint.refs)
        if any((ref[0], CENTRE) in layout.state for ref in joint.refs) and takes(smooth, _FAIR, first_row=2):
            chosen[index] = smooth
    chosen += [candidate for candidate in _relations_and_sizes(layout, rings) if takes(candidate, _FAIR)]
    for margin in (_CLEAR, _FAIR, _BARE):
        chosen += [candidate for candidate in _positions(layout) if takes(candidate, margin)]
    return chosen


def _relations_and_sizes(layout: Layout, rings: list[Ring]) -> Iterator[Rule]:
    spokes = {spoke for ring in rings for spoke in ring.spokes}
    lines = [i for i, points in layout.geometry.items() if i >= 0 and points.keys() == {START, END} and i not in spokes]
    rounds = [index for index, points in layout.geometry.items() if index >= 0 and CENTRE in points]
    centres = [(index, CENTRE) for index in rounds]
    corners = [[_ends(layout, edge)[0] for edge in loop] for loop in layout.loops if not is_circle(loop)]

    yield from (rule(kind, line) for line in lines for kind in ("Horizontal", "Vertical"))
    for group in _grouped([ORIGIN, *centres], lambda ref: _key(layout.point(ref))):
        yield from (rule("Coincident", other, group[0]) for other in group[1:])
    for ring in rings:
        yield from _ring_relations(layout, ring)
    yield from _equalities(layout, rounds)
    yield from _alignments(layout, centres)
    yield from _slopes(layout, lines)
    for group in [*corners, centres]:
        yield from _symmetries(layout, group)
    # Equal lengths are safe between parallel lines: a solver cannot then swing one round to fit.
    for parallels in _grouped(lines, lambda line: _key(Linear(heading(layout.state, line) ** 2))):
        yield from _equalities(layout, parallels)
    for group in corners:
        yield from _alignments(layout, group)

    sizes = [rule("Diameter" if WHOLE in layout.geometry[index] else "Radius", index) for index in rounds]
    sides = [_across(layout, kind, (line, START), (line, END)) for line in lines for kind, *_ in _AXES]
    yield from (candidate for candidate in sizes + sides if _is_named(layout, layout.value(candidate)))
    yield from _named_distances(layout)
    yield from sizes
    yield from (rule("Distance", line) for line in lines if _is_slanted(layout, line) and _is_tidy(layout, line))
    yield from sides


def _positions(layout: Layout) -> Iterator[Rule]:
    """Enough to fix whatever is still free."""
    firsts = [_ends(layout, loop[0])[0] for loop in layout.loops if not is_circle(loop)]
    centres = [ref for ref in layout.refs() if ref[1] == CENTRE]
    for ref in [*firsts, *centres, *layout.refs()]:
        for kind, _, axis, _ in _AXES:
            yield rule("PointOnObject", ref, axis)
            yield _across(layout, kind, ORIGIN, ref)


def _ends(layout: Layout, edge: Any) -> tuple[Ref, Ref]:
    """An edge's ends in the order of its loop."""
    start, end = (edge.source, START), (edge.source, END)
    is_forward = abs(layout.state[start] - edge.start.value) < abs(layout.state[end] - edge.start.value)
    return (start, end) if is_forward else (end, start)


def _joints(layout: Layout) -> Iterator[tuple[Ref, Ref]]:
    for loop in layout.loops:
        if not is_circle(loop):
            yield from ((_ends(layout, a)[1], _ends(layout, b)[0]) for a, b in pairwise([*loop, loop[0]]))


def _key(number: Linear) -> Hashable:
    """Alike for numbers that are the same now and for all dimensions."""

    def rounded(value: complex) -> tuple[float, float]:
        # The odd offset keeps round figures away from the point where rounding flips.
        return round(value.real + 1.7e-7, 6), round(value.imag + 1.7e-7, 6)

    return rounded(number.value), frozenset((name, rounded(rate)) for name, rate in number.rates.items())


def _grouped(things: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return list(groups.values())


def _ring_relations(layout: Layout, ring: Ring) -> Iterator[Rule]:
    yield from (rule("PointOnObject", point, ring.circle) for point in ring.points)
    if not ring.spokes:
        yield from _equalities(layout, [point[0] for point in ring.points])
    for spoke, point in zip(ring.spokes, ring.points, strict=False):
        yield rule("Coincident", (spoke, START), (ring.circle, CENTRE))
        yield rule("Coincident", (spoke, END), point)
    for spoke in ring.spokes[:1]:
        yield from (rule("Horizontal", spoke), rule("Vertical", spoke), rule("Angle", (-1, START), (spoke, START)))
    yield from (rule("Angle", (one, START), (other, START)) for one, other in pairwise(ring.spokes))


def _equalities(layout: Layout, indices: list[int]) -> Iterator[Rule]:
    def key(index: int) -> Hashable:
        value = layout.value(rule("Radius" if CENTRE in layout.geometry[index] else "Distance", index))
        return _key(value) if value else index

    for first, *others in _grouped(indices, key):
        yield from (rule("Equal", first, other) for other in others)


def _alignments(layout: Layout, refs: list[Ref]) -> Iterator[Rule]:
    for _, kind, axis, coordinate in _AXES:
        keys = {ref: _key(layout.point(ref).map(coordinate)) for ref in refs}
        for group in _grouped(refs, keys.get):
            yield rule("PointOnObject", group[0], axis)
            yield from (rule(kind, group[0], other) for other in group[1:])


def _symmetries(layout: Layout, refs: list[Ref]) -> Iterator[Rule]:
    places = {_key(layout.point(ref)): ref for ref in refs}
    for ref in refs:
        if (opposite := places.get(_key(layout.point(ref) * -1), ref)) != ref:
            yield rule("Symmetric", ref, opposite, ORIGIN)


def _is_slanted(layout: Layout, line: int) -> bool:
    return abs((heading(layout.state, line) ** 2).imag) > 1e-6


def _is_tidy(layout: Layout, line: int) -> bool:
    """Whether a line's length is a figure that someone typed."""
    return abs(math.remainder(size(layout.state, line), 0.01)) < EXACT


def _slopes(layout: Layout, lines: list[int]) -> Iterator[Rule]:
    slanted = (line for line in lines if _is_slanted(layout, line))
    for first, *others in _grouped(slanted, lambda line: _key(Linear(heading(layout.state, line) ** 4))):
        yield from (rule(kind, first, other) for other in others for kind in ("Parallel", "Perpendicular"))
        angle = rule("Angle", first)
        if abs(math.remainder(math.degrees(measure(angle, layout.state)[0]), 0.5)) < 1e-6:
            yield angle


def _across(layout: Layout, kind: str, one: Ref, other: Ref) -> Rule:
    """A horizontal or vertical distance, the way round that is positive."""
    forward = rule(kind, one, other)
    return forward if measure(forward, layout.state)[0] >= 0 else rule(kind, other, one)


def _is_named(layout: Layout, value: Linear | None) -> bool:
    return value is not None and any(_key(value) == _key(_dimension(layout, name)) for name in value.rates)


def _dimension(layout: Layout, name: str) -> Linear:
    return Linear(layout.dimensions[name], {name: 1.0})


def _named_distances(layout: Layout) -> Iterator[Rule]:
    """Pairs of points that are exactly one named dimension apart."""
    for kind, _, _, coordinate in _AXES:
        places = {_key(layout.point(ref).map(coordinate)): ref for ref in reversed(list(layout.refs()))}
        for name in layout.dimensions:
            for ref in reversed(places.values()):
                other = places.get(_key(layout.point(ref).map(coordinate) + _dimension(layout, name)))
                if other:
                    yield rule(kind, ref, other)
