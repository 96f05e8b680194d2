"""Adds, changes and removes single features."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import FreeCAD
import Part

from ..drivers import Drivers
from ..linear import TOLERANCE, Linear, nudges
from ..part import Step, Z, extent
from ..sketch import fit as sketches
from .read import extrusion_of, is_hole, same_span, sense, span

_KINDS = {"add": "Pad", "cut": "Pocket", "intersect": "Boolean"}


def add(body: Any, after: Any, step: Step, earlier: list[Step], drivers: Drivers) -> Any:
    """Makes a step's feature, next after another or, with None, first."""
    document, kind = body.Document, _KINDS[step.operation]
    label = step.label or kind
    if kind == "Boolean":
        tool = document.addObject("PartDesign::Body", "Tool")
        tool.Label, tool.AllowCompound = f"{label} tool", True
        add(tool, None, replace(step, operation="add", label=f"{label} pad"), [], drivers)
        feature = _insert(body, after, kind)
        feature.Type = "Common"
        feature.addObject(tool)
        tool.Visibility = False
    else:
        sketch = document.addObject("Sketcher::SketchObject", "Sketch")
        sketch.Label, sketch.Visibility = f"{label} sketch", False
        body.insertObject(sketch, after or _first_solid(body), after is not None)
        _attach(body, sketch, step.plane)
        feature = _insert(body, sketch, kind)
        feature.Profile = sketch
        step = step.seen_from(sketch.Placement)
        sketches.fit(sketch, step.loops, drivers, retie=True)
        open_ends = _open_ends(step, earlier, drivers)
        _choose_sides(feature, step, open_ends)
        _set_span(feature, step, drivers, retie=True)
    if step.label:
        feature.Label = step.label
    drivers.commit()
    return feature


def change(feature: Any, step: Step, earlier: list[Step], drivers: Drivers, retie: bool) -> None:
    """Changes only what differs from the step, after the features before it have moved the sketch as they will."""
    extrusion = extrusion_of(feature)
    sketch = extrusion.Profile[0]
    sketch.recompute(True)
    if "Attach" in sketch.getStatusString() or not step.is_parallel_to(sketch.Placement):
        _reattach(sketch, step)
    extrusion.recompute(True)
    step = step.seen_from(sketch.Placement)
    sketches.fit(sketch, step.loops, drivers, retie, centres_only=is_hole(feature))
    if is_hole(feature) and abs((diameter := step.loops[0][0].radius * 2).value - feature.Diameter.Value) > TOLERANCE:
        feature.ThreadType = "None"
        drivers.set(feature, "Diameter", diameter, retie)
    limits = extent(earlier, step.plane) if step.operation == "cut" else None
    if retie or not same_span(span(extrusion), [end.value for end in step.span], limits):
        open_ends = _open_ends(step, earlier, drivers)
        if any(math.isinf(end) and not is_open for end, is_open in zip(span(extrusion), open_ends, strict=True)):
            _choose_sides(extrusion, step, open_ends)
        _set_span(extrusion, step, drivers, retie)
    drivers.commit()


def remove(body: Any, feature: Any) -> None:
    """Removes a feature, and its sketch unless another uses it. Sketches on its faces stay where they are."""
    document, extrusion = body.Document, extrusion_of(feature)
    sketch = extrusion.Profile[0]
    for user in set(feature.InList):
        if any(support is feature for support, _ in getattr(user, "AttachmentSupport", ())):
            _attach(body, user, user.Placement)
    if extrusion is not feature:
        tool = feature.Group[0]
        tool.removeObjectsFromDocument()
        document.removeObject(tool.Name)
    elif set(sketch.InList) <= {body, feature}:
        body.removeObject(sketch)
        document.removeObject(sketch.Name)
    body.removeObject(feature)
    document.removeObject(feature.Name)


def _first_solid(body: Any) -> Any:
    return next((child for child in body.Group if child.isDerivedFrom("PartDesign::Feature")), None)


def _insert(body: Any, after: Any, kind: str) -> Any:
    feature = body.Document.addObject(f"PartDesign::{kind}", kind)
    body.insertObject(feature, after, True)
    if feature.BaseFeature is body.Tip:
        body.Tip = feature
    return feature


def _attach(body: Any, sketch: Any, plane: Any) -> None:
    """Attaches to the nearest origin plane, since the names of faces shift as a model changes."""
    normal = plane.Rotation.multVec(Z)
    planes = (datum for datum in body.Origin.OriginFeatures if datum.isDerivedFrom("App::Plane"))
    support = max(planes, key=lambda datum: abs(datum.Placement.Rotation.multVec(Z).dot(normal)))
    sketch.AttachmentSupport, sketch.MapMode, sketch.MapReversed = [(support, "")], "FlatFace", False
    sketch.AttachmentOffset = support.Placement.inverse() * plane


def _reattach(sketch: Any, step: Step) -> None:
    """FreeCAD names a face after its edges, so it loses track of one whose outline has been redrawn."""
    support, to_step = sketch.AttachmentSupport[0][0], step.plane.inverse()
    for index, face in enumerate(support.Shape.Faces if support.isDerivedFrom("PartDesign::Feature") else (), 1):
        is_level = isinstance(face.Surface, Part.Plane) and face.normalAt(0, 0).isEqual(step.normal, TOLERANCE)
        if is_level and any(abs(to_step.multVec(face.CenterOfMass).z - end.value) < TOLERANCE for end in step.span):
            sketch.AttachmentSupport = [(support, f"Face{index}")]
            return
    _attach(sketch.getParentGeoFeatureGroup(), sketch, step.plane)


def _open_ends(step: Step, earlier: list[Step], drivers: Drivers) -> list[bool]:
    """Whether each end of a cut is clear of the material, and stays as clear whatever the dimensions."""
    if step.operation != "cut":
        return [False, False]

    def clearances(changes: dict[str, float]) -> list[float]:
        low, high = extent([before.driven(changes) for before in earlier], step.plane)
        return [low - step.span[0].at(changes), step.span[1].at(changes) - high]

    now, then = clearances({}), clearances(nudges(drivers.dimensions))
    return [a > -TOLERANCE and abs(a - b) < TOLERANCE for a, b in zip(now, then, strict=True)]


def _choose_sides(extrusion: Any, step: Step, open_ends: list[bool]) -> None:
    """Through all if it can be. Else from the face that a cut enters, or from the end that is on the plane."""
    low, high = step.span
    if is_hole(extrusion):
        extrusion.DepthType, extrusion.DrillPoint = "Dimension", "Flat"
        return
    is_centred = abs((low + high).value) < TOLERANCE and not (low + high).rates and not any(open_ends)
    # Through all both ways would be neater, but FreeCAD takes ten times as long over it for fifty holes.
    extrusion.SideType = "Symmetric" if is_centred else "One side"
    extrusion.Type = "ThroughAll" if all(open_ends) else "Length"
    if all(open_ends):
        # From the steadier end, so that the cut still goes through when the part is made thicker.
        is_upward = (len(low.rates), abs(low.value)) < (len(high.rates), abs(high.value))
    elif any(open_ends):
        is_upward = not open_ends[1]
    else:
        is_upward = abs(low.value) < TOLERANCE if step.operation == "cut" else abs(high.value) > TOLERANCE
    if (sense(extrusion) > 0) != is_upward:
        extrusion.Reversed = not extrusion.Reversed


def _set_span(extrusion: Any, step: Step, drivers: Drivers, retie: bool) -> None:
    """Keeps the feature's way of extending, and lifts the sketch if the span no longer starts from it."""
    direction = sense(extrusion)
    near, far = step.span[::direction]
    lift = near
    if is_hole(extrusion):
        if extrusion.DepthType != "ThroughAll":
            drivers.set(extrusion, "Depth", (far - near) * direction, retie)
    elif extrusion.SideType == "Two sides" and near.value * far.value < -TOLERANCE:
        _set_length(extrusion, "", far * direction, drivers, retie)
        _set_length(extrusion, "2", near * -direction, drivers, retie)
        return
    elif extrusion.SideType == "Symmetric":
        _set_length(extrusion, "", (far - near) * direction, drivers, retie)
        lift = (near + far) * 0.5
        if extrusion.Type == "ThroughAll":
            lift = Linear(0.0 if near.value * far.value < TOLERANCE else step.span[1].value)
    else:
        extrusion.SideType = "One side"
        _set_length(extrusion, "", (far - near) * direction, drivers, retie)

    sketch = extrusion.Profile[0]
    path = "Placement" if sketch.MapMode == "Deactivated" else "AttachmentOffset"
    frame: FreeCAD.Placement = getattr(sketch, path)
    for axis, along, start in zip("xyz", frame.Rotation.multVec(Z), frame.Base, strict=True):
        if abs(along) > 1e-9:
            drivers.set(sketch, f"{path}.Base.{axis}", lift * along + start, retie)


def _set_length(extrusion: Any, side: str, length: Linear, drivers: Drivers, retie: bool) -> None:
    if getattr(extrusion, "Type" + side) != "ThroughAll":
        setattr(extrusion, "Type" + side, "Length")
        drivers.set(extrusion, "Length" + side, length, retie)
