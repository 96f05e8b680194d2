"""Makes a Body become a part, changing no more than it must, and checks the result."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from .. import curves
from ..drivers import Drivers
from ..errors import BilletError, Unreadable
from ..part import Part, Step
from . import features
from .read import Reading, agrees, is_hole, read_step, solid_features
from .separate import separate

# The share by which FreeCAD's volume may differ from Billet's.
AGREEMENT = 1e-3


def create(document: Any, part: Part, volume: float) -> Any:
    body = document.addObject("PartDesign::Body", "Body")
    body.AllowCompound = True
    update(body, Reading(Part("", []), [], [], []), part, volume)
    if name := part.name or part.steps[0].label:
        # Labels are unique in a document, and the first feature is often named as the part is.
        body.Label = f"{name} body" if name in (step.label for step in part.steps) else name
    return body


def update(body: Any, before: Reading, part: Part, volume: float) -> list[str]:
    """`before` is the Body as it is now. Returns a sentence for each constraint or expression that had to go."""
    plan = _plan(before, part)
    # Named dimensions are written only into features that Billet drives, never over the user's own values.
    foreign = {name for step, feature in plan if feature and feature not in before.driven for name in step.tied_to()}
    part = Part(part.name, [step for step, _ in plan], part.dimensions).without(foreign)
    drivers = Drivers(body, part.dimensions)
    drivers.commit()
    former = dict(zip(before.features, before.part.steps, strict=True))
    kept = [feature for _, feature in plan]
    for feature in reversed(before.features):
        if feature not in kept:
            features.remove(body, feature)

    made: list[Any] = []
    for index, (step, feature) in enumerate(zip(part.steps, kept, strict=True)):
        earlier = part.steps[:index]
        if feature is None:
            # What is added last goes after any features that were not read, as the user would add it.
            is_last = made and not any(kept[index:])
            feature = features.add(body, body.Tip if is_last else made[-1] if made else None, step, earlier, drivers)
        else:
            retie = _ties(step) != _ties(former[feature])
            # A second pass undoes what expressions between the feature's own values made of the first.
            for is_first in (True, False):
                features.change(feature, step, earlier, drivers, retie and is_first)
        made.append(feature)
    drivers.finish(part)
    _recompute(body, part, made, None if before.unread else volume)
    return drivers.notes


def _ties(step: Step) -> list[Any]:
    return [number.rates for number in step.numbers()] if step.tied_to() else []


def _plan(before: Reading, part: Part) -> list[tuple[Step, Any]]:
    """The steps to build, each with the feature that it continues or None. Edits keep order and labels."""
    was, now = ([(step.label, step.operation) for step in steps] for steps in (before.part.steps, part.steps))
    sources = {}
    for old, new, count in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
        for offset in range(count):
            if part.steps[new + offset].is_parallel_to(before.part.steps[old + offset].plane):
                sources[new + offset] = before.features[old + offset]

    plan = []
    for index, step in enumerate(part.steps):
        feature = sources.get(index)
        if feature and is_hole(feature):
            drilled = _drilled(step, feature.Diameter.Value)
            if drilled:
                plan.append((replace(step, faces=drilled), feature))
            feature, step = None, replace(step, faces=[face for face in step.faces if face not in drilled])
        for piece in separate(step):
            plan.append((piece, feature))
            feature = None
    return plan


def _drilled(step: Step, diameter: float) -> list[curves.Face]:
    """The faces that one Hole can make, which has one diameter: its present one, or else the commonest."""
    circles = [face for face in step.faces if len(face) == 1 and curves.is_circle(face[0])]
    diameters = [round(2 * face[0][0].radius.value, 6) for face in circles]
    counts = Counter(diameters)
    chosen = max(counts, key=lambda size: (size == round(diameter, 6), counts[size]), default=None)
    return [face for face, size in zip(circles, diameters, strict=True) if size == chosen]


def _recompute(body: Any, part: Part, made: list[Any], volume: float | None) -> None:
    body.recompute(True)
    if fault := _fault(body, part, made, volume):
        raise BilletError(f"FreeCAD could not build the part, so nothing was changed: {fault}")
    for feature in solid_features(body):
        feature.Visibility = feature is body.Tip
    body.Document.recompute()


def _fault(body: Any, part: Part, made: list[Any], volume: float | None) -> str | None:
    for feature in solid_features(body):
        for piece in (*(getattr(feature, "Profile", None) or ())[:1], feature):
            if not piece.isValid():
                return f'"{piece.Label}" fails: {piece.getStatusString().strip()}'
    for index, (feature, step) in enumerate(zip(made, part.steps, strict=True)):
        earlier = part.steps[:index]
        try:
            if not agrees(read_step(feature, earlier), step, earlier):
                return f'the constraints or expressions of "{feature.Label}" do not allow its new shape'
        except Unreadable as why:
            return f'"{feature.Label}" came out wrong: {why}'
    if body.Shape.isNull() or not body.Shape.isValid():
        return "OpenCascade gives no valid solid for it"
    if volume is not None and not math.isclose(body.Shape.Volume, volume, rel_tol=AGREEMENT):
        return f"OpenCascade gives a volume of {body.Shape.Volume:.6g} mm³ where it should be {volume:.6g} mm³"
    return None
