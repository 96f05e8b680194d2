"""A step's faces may touch or overlap, and a sketch's may not."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import Part

from .. import curves
from ..curves import Face
from ..linear import TOLERANCE
from ..part import Step

# Faces closer than this, in millimetres, touch.
_CLEARANCE = 1000 * TOLERANCE


def separate(step: Step) -> list[Step]:
    """Steps that together do the same, each of which can be drawn as one sketch."""
    groups = _groups(step.faces)
    # Merging draws one outline, as a person would, but it would lose the ties to named dimensions.
    if len(groups) > 1 and (step.operation == "intersect" or not step.tied_to()):
        groups = _groups(_merged(step.faces))
    return [replace(step, faces=faces) for faces in groups]


def _merged(faces: list[Face]) -> list[Face]:
    first, *others = map(curves.to_shape, faces)
    try:
        union = first.fuse(others).removeSplitter()
    except Part.OCCError:
        return faces
    return [
        merged
        for face in union.Faces
        for merged in curves.nest(
            loop for wire in face.Wires for loop in curves.chain([curves.from_shape(edge) for edge in wire.Edges])
        )
    ]


def _groups(faces: list[Face]) -> list[list[Face]]:
    boxes = [curves.bounds(face[0]) for face in faces]
    shape = cache(lambda index: curves.to_shape(faces[index]))

    def touch(one: int, other: int) -> bool:
        gaps = boxes[one][0] - boxes[other][1], boxes[other][0] - boxes[one][1]
        if any(gap.real > _CLEARANCE or gap.imag > _CLEARANCE for gap in gaps):
            return False
        return shape(one).distToShape(shape(other))[0] < _CLEARANCE

    groups: list[list[int]] = []
    for index in range(len(faces)):
        group = next((group for group in groups if not any(touch(index, other) for other in group)), None)
        if group is None:
            groups.append(group := [])
        group.append(index)
    return [[faces[index] for index in group] for group in groups]
