"""Reads a Body's pads, pockets and plain holes, as they are now, as a part in the Body's own coordinates."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from .. import curves, drivers
from ..errors import BilletError, Unreadable
from ..linear import TOLERANCE, Linear
from ..part import Part, Step, Z, extent
from ..sketch.fit import read_loops
from ..sketch.pairing import same_loops

_OPERATIONS = {"PartDesign::Pad": "add", "PartDesign::Pocket": "cut", "PartDesign::Hole": "cut"}


@dataclass(frozen=True)
class Reading:
    part: Part
    # The feature that each step came from.
    features: list[Any]
    # Those of them that are still as Billet's named dimensions say.
    driven: list[Any]
    # A sentence for each feature that is not in the part.
    unread: list[str]


def solid_features(body: Any) -> list[Any]:
    """The features that make the Body's shape, in order."""
    found, feature = [], body.Tip
    while feature is not None and feature.isDerivedFrom("PartDesign::Feature") and body.hasObject(feature):
        if not getattr(feature, "Suppressed", False):
            found.append(feature)
        feature = feature.BaseFeature
    return found[::-1]


def read_body(body: Any) -> Reading:
    if any("Touched" in child.State for child in body.Group):
        body.recompute(True)
    record = drivers.recorded(body)
    unclaimed = list(record.steps)
    steps: list[Step] = []
    features, driven, unread = [], [], []
    for feature in solid_features(body):
        try:
            step = read_step(feature, steps)
        except Unreadable as why:
            if not steps:
                raise BilletError(f'{body.Label} starts from "{feature.Label}", which cannot be read: {why}') from None
            unread.append(f'"{feature.Label}" cannot be read: {why}')
            continue
        if twin := next((twin for twin in unclaimed if agrees(step, twin, steps)), None):
            unclaimed.remove(twin)
            step = replace(twin, label=step.label)
            driven.append(feature)
        steps.append(step)
        features.append(feature)
    if not steps:
        raise BilletError(f"{body.Label} has no pad yet")
    # A dimension whose geometry the user has since changed by hand would no longer move it as recorded.
    stale = {name for step in unclaimed for name in step.tied_to()}
    return Reading(Part(body.Label, steps, record.dimensions).without(stale), features, driven, unread)


def extrusion_of(feature: Any) -> Any:
    """The pad, pocket or hole itself, or the pad that a Boolean intersects the Body with."""
    if feature.TypeId in _OPERATIONS:
        return feature
    if feature.TypeId == "PartDesign::Boolean" and feature.Type == "Common" and len(feature.Group) == 1:
        tool = feature.Group[0]
        pads = solid_features(tool) if tool.TypeId == "PartDesign::Body" and tool.Placement.isIdentity() else []
        if [pad.TypeId for pad in pads] == ["PartDesign::Pad"]:
            return pads[0]
    raise Unreadable(f"it is a {feature.TypeId.rpartition(':')[2]}, and Billet reads pads, pockets and plain holes")


def is_hole(feature: Any) -> bool:
    return feature.TypeId == "PartDesign::Hole"


def read_step(feature: Any, earlier: list[Step]) -> Step:
    extrusion = extrusion_of(feature)
    sketch, elements = extrusion.Profile or (None, [])
    if sketch is None or not sketch.isDerivedFrom("Sketcher::SketchObject") or any(elements):
        raise Unreadable("its profile is not a whole sketch")
    if not (feature.isValid() and sketch.isValid()):
        raise Unreadable("it has an error")
    loops = read_loops(sketch, with_points=is_hole(feature) and bool(feature.BaseProfileType & 1))
    limits = extent(earlier, sketch.Placement)
    low, high = (end if math.isfinite(end) else limit for end, limit in zip(span(extrusion), limits, strict=True))
    if is_hole(feature):
        if (
            not all(map(curves.is_circle, loops))
            or not feature.BaseProfileType & 2
            and any(c.radius.value for (c,) in loops)
        ):
            raise Unreadable("its sketch has more than the circles or points that it is centred on")
        is_blind = low > limits[0] + TOLERANCE if sense(feature) < 0 else high < limits[1] - TOLERANCE
        if is_blind and feature.DrillPoint != "Flat":
            raise Unreadable("it ends in a drill point")
        loops = [[replace(circle, radius=Linear(feature.Diameter.Value / 2))] for (circle,) in loops]
    if not loops or high - low < TOLERANCE:
        raise Unreadable("it changes nothing")
    operation = _OPERATIONS.get(feature.TypeId, "intersect")
    faces = [[loop] for loop in loops] if is_hole(feature) else curves.nest(loops)
    return Step(feature.Label, operation, sketch.Placement, (Linear(low), Linear(high)), faces)


def sense(extrusion: Any) -> int:
    """1 if the first side runs along the sketch's normal, and -1 if against it."""
    forward = 1 if extrusion.TypeId == "PartDesign::Pad" else -1
    if not is_hole(extrusion) and (extrusion.UseCustomVector or extrusion.ReferenceAxis):
        cosine = extrusion.Direction.normalize().dot(extrusion.Profile[0].Placement.Rotation.multVec(Z))
        if abs(cosine) < 1 - 1e-9:
            raise Unreadable("it runs at a slant to its sketch")
        forward = round(cosine)
    return -forward if extrusion.Reversed else forward


def span(extrusion: Any) -> list[float]:
    """The lower and upper offsets from the sketch. Through all is infinite."""
    if is_hole(extrusion):
        if extrusion.HoleCutType != "None" or extrusion.Tapered or extrusion.Threaded:
            raise Unreadable("it is countersunk, counterbored, tapered or threaded")
        depth = math.inf if extrusion.DepthType == "ThroughAll" else extrusion.Depth.Value
        return sorted([0, depth * sense(extrusion)])
    lengths = []
    for side in ("", "2") if extrusion.SideType == "Two sides" else ("",):
        if getattr(extrusion, "TaperAngle" + side).Value:
            raise Unreadable("it is tapered")
        kind = getattr(extrusion, "Type" + side)
        if kind not in ("Length", "ThroughAll"):
            return _measured_span(extrusion)
        lengths.append(math.inf if kind == "ThroughAll" else getattr(extrusion, "Length" + side).Value)
    ahead, behind = [lengths[0] / 2] * 2 if extrusion.SideType == "Symmetric" else [*lengths, 0][:2]
    return sorted([ahead * sense(extrusion), -behind * sense(extrusion)])


def _measured_span(extrusion: Any) -> list[float]:
    """For an extrusion up to a face, which must be level with the sketch."""
    sense(extrusion)
    sketch, tool = extrusion.Profile[0], extrusion.AddSubShape
    to_sketch = sketch.Placement.inverse() * extrusion.Placement
    heights = [to_sketch.multVec(vertex.Point).z for vertex in tool.Vertexes] or [0]
    low, high = min(heights), max(heights)
    faces = curves.nest(read_loops(sketch))
    area = sum(abs(curves.area(loop)) * (-1 if ring else 1) for face in faces for ring, loop in enumerate(face))
    if low == high or not math.isclose(tool.Volume, area * (high - low), rel_tol=1e-6):
        raise Unreadable("it ends on a face that is not level with its sketch")
    return [low, high]


def same_span(one: list[float], other: list[float], limits: tuple[float, float] | None) -> bool:
    """With limits, as for a cut, what lies beyond them makes no difference."""
    low, high = limits or (-math.inf, math.inf)
    return all(
        abs(min(max(a, low), high) - min(max(b, low), high)) < TOLERANCE for a, b in zip(one, other, strict=True)
    )


def agrees(found: Step, wanted: Step, earlier: list[Step]) -> bool:
    """Whether two steps do the same to what the earlier steps made."""
    if found.operation != wanted.operation or not wanted.is_parallel_to(found.plane):
        return False
    wanted = wanted.seen_from(found.plane)
    limits = extent(earlier, found.plane) if found.operation == "cut" else None
    one, other = ([end.value for end in step.span] for step in (found, wanted))
    return same_span(one, other, limits) and same_loops(found.loops, wanted.loops)
