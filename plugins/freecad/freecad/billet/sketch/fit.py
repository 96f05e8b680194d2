"""Reads a sketch's loops, and changes it into other loops while keeping every constraint that can stay."""

from __future__ import annotations

import cmath
import math
from dataclasses import replace
from typing import Any

import Part
import Sketcher

from .. import curves
from ..curves import Circle, Curve, Loop
from ..drivers import Drivers
from ..errors import Unreadable
from ..linear import NEAR, TOLERANCE, Linear
from .choice import add_rings, choose
from .layout import Layout, Points, points_of_curve, points_of_geometry, shaped
from .pairing import pair, same_loops
from .rules import CENTRE, DIMENSIONS, END, START, Rule, measure, rule, sweep

# The Sketcher's index for "no geometry".
_UNUSED = -2000


def read_loops(sketch: Any, with_points: bool = False) -> list[Loop]:
    found: list[Curve] = []
    for index, facade in enumerate(sketch.GeometryFacadeList):
        geometry = facade.Geometry
        if facade.Construction:
            continue
        if not isinstance(geometry, Part.Point):
            found.append(curves.from_shape(geometry.toShape(), index))
        elif with_points:
            found.append(Circle(Linear(complex(geometry.X, geometry.Y)), Linear(0.0), index))
    if sketch.ExternalGeometry and len(sketch.Shape.Edges) > len(found):
        raise Unreadable("its outline uses external geometry")
    return curves.chain(found)


def fit(sketch: Any, loops: list[Loop], drivers: Drivers, retie: bool, centres_only: bool = False) -> None:
    """Makes the sketch show the loops. `retie` renews expressions even where no value changes.

    With `centres_only`, as for a Hole, circles and points keep their sizes.
    """
    old = read_loops(sketch, with_points=centres_only)
    if centres_only:
        loops = [[replace(loop[0], radius=old[0][0].radius)] for loop in loops]
    loops = pair(old, loops)
    if centres_only:
        radii = {loop[0].source: loop[0].radius for loop in old}
        loops = [[replace(circle, radius=radii.get(circle.source, circle.radius))] for (circle,) in loops]
    if same_loops(old, loops) and not retie:
        return

    was_complete = not old or sketch.FullyConstrained
    counts = len(sketch.Geometry), len(sketch.Constraints)
    layout = _lay_out(sketch, old, loops, drivers)
    _drop_broken(sketch, layout, drivers)
    _move(sketch, layout)
    first_new = len(sketch.Geometry)
    if counts != (first_new, len(sketch.Constraints)) or first_new in layout.geometry:
        _complete(sketch, layout, was_complete)
    for index, constraint, dimension in _rules(sketch, layout):
        if dimension.kind in DIMENSIONS:
            value = layout.value(dimension) or Linear(measure(dimension, layout.state)[0])
            if dimension.kind == "Angle":
                value = Linear(constraint.Value + math.remainder(value.value - constraint.Value, math.tau))
            drivers.set_constraint(sketch, index, constraint, value, retie)


def _rule(constraint: Any) -> Rule:
    c = constraint
    refs = (c.First, c.FirstPos), (c.Second, c.SecondPos), (c.Third, c.ThirdPos)
    return Rule(c.Type, tuple(ref for ref in refs if ref[0] != _UNUSED))


def _rules(sketch: Any, layout: Layout) -> list[tuple[int, Any, Rule]]:
    """The constraints that act and that can be measured here. Others are left alone."""
    known = []
    for index, constraint in enumerate(sketch.Constraints):
        if constraint.Driving and constraint.IsActive:
            try:
                measure(_rule(constraint), layout.state)
            except KeyError:
                continue
            known.append((index, constraint, _rule(constraint)))
    return known


def _lay_out(sketch: Any, old: list[Loop], loops: list[Loop], drivers: Drivers) -> Layout:
    """Deletes the curves that go, and says where everything else, old and new, is to be."""
    before = {curve.source for loop in old for curve in loop}
    staying = {curve.source for loop in loops for curve in loop} - {None}
    going = before - staying
    ties = [{ref[0] for ref in _rule(constraint).refs} for constraint in sketch.Constraints]
    # Construction geometry goes with the last curve that it was tied to.
    held = staying.union(*(tie for tie in ties if tie & staying))
    going |= {index for tie in ties if tie & going for index in tie if index >= 0 and index not in held}
    left = [index for index in range(len(sketch.Geometry)) if index not in going]
    renumbered = {index: count for count, index in enumerate(left)}
    if going:
        sketch.delGeometries(sorted(going))

    names = {name for loop in loops for c in loop for point in points_of_curve(c).values() for name in point.rates}
    layout = Layout({name: value for name, value in drivers.dimensions.items() if name in names})
    for index, geometry in enumerate(sketch.ExternalGeo):
        layout.put(-1 - index, points_of_geometry(geometry))
    for index, geometry in enumerate(sketch.Geometry):
        layout.put(index, points_of_geometry(geometry))
    starts = {e.source: e.start.value for loop in old if not curves.is_circle(loop) for e in curves.anticlockwise(loop)}

    def place(curve: Any) -> Curve:
        if curve.source is None:
            return replace(curve, source=layout.append(points_of_curve(curve)))
        index, points = renumbered[curve.source], points_of_curve(curve)
        # A line keeps the direction that it was drawn in, since constraints name its start and its end.
        if points.keys() == {START, END} and abs(layout.state[index, START] - starts[curve.source]) > NEAR:
            points = points_of_curve(curve.reversed())
        layout.put(index, points)
        return replace(curve, source=index)

    layout.loops = [list(map(place, loop)) for loop in loops]
    _follow(sketch, layout, {renumbered[index] for index in left if index not in staying})
    return layout


def _follow(sketch: Any, layout: Layout, guides: set[int]) -> None:
    """Moves construction geometry as its relations ask, and as its dimensions do where that leaves room."""
    tied = [(c, r) for _, c, r in _rules(sketch, layout) if r.kind != "Block" and guides & dict(r.refs).keys()]
    if tied:
        wishes = [(rule("Arc", index), 0.0) for index in guides if len(layout.geometry[index]) == 3]
        wishes += [(r, 0.0) for _, r in tied if r.kind not in DIMENSIONS]
        wishes += [(r, constraint.Value) for constraint, r in tied if r.kind in DIMENSIONS]
        layout.settle(guides, wishes)


def _drop_broken(sketch: Any, layout: Layout, drivers: Drivers) -> None:
    broken = [
        (index, constraint)
        for index, constraint, relation in _rules(sketch, layout)
        if relation.kind not in DIMENSIONS | {"Block"} and not layout.holds(relation, TOLERANCE)
    ]
    # Corners that are rounded or notched come apart as a matter of course.
    if kinds := ", ".join(sorted({constraint.Name or constraint.Type for _, constraint in broken} - {"Coincident"})):
        drivers.notes.append(f"{sketch.Label}: constraints that no longer hold were removed ({kinds})")
    if broken:
        sketch.delConstraints([index for index, _ in broken])


def _move(sketch: Any, layout: Layout) -> None:
    if geometry := sketch.Geometry:
        sketch.Geometry = [
            shaped(layout.geometry[index], old) if layout.geometry[index] else old for index, old in enumerate(geometry)
        ]


def _complete(sketch: Any, layout: Layout, everything: bool) -> None:
    """Adds the new geometry, and constrains it or else everything."""
    first_new = len(sketch.Geometry)
    drawn = {curve.source for loop in layout.loops for curve in loop}
    guides = [index for index in range(first_new) if index not in drawn]

    def guide(points: Points) -> int:
        for index in guides:
            there = layout.geometry[index]
            if there.keys() == points.keys() and all(abs(there[p].value - points[p].value) < TOLERANCE for p in there):
                layout.put(index, points)
                return index
        return layout.append(points)

    rings = add_rings(layout, guide, lambda index: index >= first_new)
    kept = [known for _, _, known in _rules(sketch, layout)]
    chosen = choose(layout, rings, kept, lambda new: everything or any(ref[0] >= first_new for ref in new.refs))
    added = [index for index in layout.geometry if index >= first_new]
    for is_guide in (False, True):
        if geometry := [shaped(layout.geometry[index]) for index in added if (index not in drawn) == is_guide]:
            sketch.addGeometry(geometry, is_guide)
    if chosen:
        _space_labels(sketch, layout, sketch.addConstraint([_constraint(new, layout) for new in chosen]), chosen)


def _space_labels(sketch: Any, layout: Layout, indices: list[int], rules: list[Rule]) -> None:
    """The Sketcher would put every label 10 mm out, whatever the sketch's size, and all diameters on one line."""
    gap = max(abs(high - low) for low, high in map(curves.bounds, layout.loops)) / 12
    labelled = [(index, new) for index, new in zip(indices, rules, strict=True) if new.kind in DIMENSIONS]
    # Each call copies every constraint, and no spacing would make hundreds of labels readable.
    for count, (index, new) in enumerate(labelled[:60]):
        first = new.refs[0][0]
        if new.kind in ("Radius", "Diameter"):
            distance, at = gap, layout.state
            is_arc = (first, START) in at
            bearing = (
                cmath.phase(at[first, START] - at[first, CENTRE]) + sweep(at, first) / 2 if is_arc else 0.5 + count
            )
            sketch.setLabelPosition(index, bearing)
        elif new.kind in ("DistanceX", "DistanceY"):
            # Away from the middle. The Sketcher counts to the left of the direction that is measured.
            middle = sum(layout.state[ref] for ref in new.refs) * (1 if new.kind == "DistanceX" else -1j)
            distance = math.copysign(gap * (1 + count % 3 / 2), middle.imag)
        else:
            distance = gap
        sketch.setLabelDistance(index, distance)


def _constraint(new: Rule, layout: Layout) -> Any:
    arguments: list[float] = [number for ref in new.refs for number in (ref if ref[1] else ref[:1])]
    values = measure(new, layout.state) if new.kind in DIMENSIONS else []
    return Sketcher.Constraint(new.kind, *arguments, *map(float, values))
