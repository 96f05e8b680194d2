"""A part as the add-on holds it, and its JSON, which is how it crosses to the library."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from FreeCAD import Placement, Rotation, Vector

from . import curves
from .curves import Circle, Edge, Face, Loop
from .linear import Changes, Linear

X, Y, Z = Vector(1, 0, 0), Vector(0, 1, 0), Vector(0, 0, 1)


@dataclass(frozen=True)
class Step:
    label: str
    operation: str
    plane: Placement
    span: tuple[Linear, Linear]
    faces: list[Face]

    @property
    def normal(self) -> Vector:
        return self.plane.Rotation.multVec(Z)

    @property
    def loops(self) -> list[Loop]:
        return [loop for face in self.faces for loop in face]

    def numbers(self) -> Iterator[Linear]:
        yield from self.span
        for loop in self.loops:
            yield from (loop[0].centre, loop[0].radius) if curves.is_circle(loop) else (edge.start for edge in loop)

    def tied_to(self) -> set[str]:
        return {name for number in self.numbers() for name in number.rates}

    def map(self, function: Callable[[Linear], Linear]) -> Step:
        faces = [[curves.mapped(loop, function, function) for loop in face] for face in self.faces]
        return replace(self, span=(function(self.span[0]), function(self.span[1])), faces=faces)

    def driven(self, changes: Changes) -> Step:
        return self.map(lambda number: Linear(number.at(changes), number.rates)) if changes else self

    def untied(self, names: set[str]) -> Step:
        return self.map(lambda n: Linear(n.value, {name: rate for name, rate in n.rates.items() if name not in names}))

    def is_parallel_to(self, plane: Placement) -> bool:
        return self.normal.cross(plane.Rotation.multVec(Z)).Length < 1e-9

    def seen_from(self, plane: Placement) -> Step:
        """The same solid, described in a parallel plane."""
        relative = plane.inverse() * self.plane
        x_axis, y_axis = (curves.flat(relative.Rotation.multVec(axis)) for axis in (X, Y))
        shift, turn = curves.flat(relative.Base), round(relative.Rotation.multVec(Z).z)

        def move(point: Linear) -> Linear:
            return point.map(lambda at: at.real * x_axis + at.imag * y_axis) + shift

        faces = [[curves.mapped(loop, move, lambda radius: radius, turn) for loop in face] for face in self.faces]
        low, high = (end * turn + relative.Base.z for end in self.span[::turn])
        return replace(self, plane=plane, span=(low, high), faces=faces)

    def reach(self, direction: Vector) -> float:
        """The greatest value of point · direction in the extruded faces."""
        local = self.plane.Rotation.inverted().multVec(direction)
        across = max(curves.reach(face[0], curves.flat(local)) for face in self.faces)
        return direction.dot(self.plane.Base) + across + max(end.value * local.z for end in self.span)


def extent(steps: list[Step], plane: Placement) -> tuple[float, float]:
    """The offsets from a plane between which the steps have put all their material."""
    normal = plane.Rotation.multVec(Z)
    low, high = (
        sign * max((step.reach(normal * sign) for step in steps if step.operation == "add"), default=0.0)
        for sign in (-1, 1)
    )
    return low - normal.dot(plane.Base), high - normal.dot(plane.Base)


@dataclass(frozen=True)
class Part:
    name: str
    steps: list[Step]
    dimensions: dict[str, float] = field(default_factory=dict)

    def driven(self, values: Mapping[str, float]) -> Part:
        changes = {name: value - self.dimensions[name] for name, value in values.items()}
        return Part(self.name, [step.driven(changes) for step in self.steps], {**self.dimensions, **values})

    def without(self, names: set[str]) -> Part:
        """The same solid, less some named dimensions and any that move nothing."""
        steps = [step.untied(names) for step in self.steps] if names else self.steps
        used = {name for step in steps for name in step.tied_to()}
        return Part(self.name, steps, {name: value for name, value in self.dimensions.items() if name in used})


def from_json(text: str) -> Part:
    """Reads what the library wrote, which it has already checked."""
    data = json.loads(text)
    rates: dict[tuple, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for dimension in data.get("dimensions", ()):
        for tie in dimension["ties"]:
            ((kind, where),) = tie["slot"].items()
            rates[tie["step"], kind, *([where] if kind == "span" else where)][dimension["name"]] += tie["rate"]

    def read_step(index: int, step: dict[str, Any]) -> Step:
        def number(value: float, *slot: Any) -> Linear:
            return Linear(float(value), dict(rates.get((index, *slot), {})))

        def point(at: list[float], *where: int) -> Linear:
            return number(at[0], "x", *where) + number(at[1], "y", *where) * 1j

        def read_loop(loop: dict[str, Any], *where: int) -> Loop:
            if circle := loop.get("circle"):
                return [Circle(point(circle["centre"], *where, 0), number(circle["radius"], "radius", *where))]
            points = [point(vertex["point"], *where, count) for count, vertex in enumerate(loop["path"])]
            bulges = (vertex.get("bulge", 0.0) for vertex in loop["path"])
            return list(map(Edge, points, points[1:] + points[:1], bulges))

        origin, x_axis, normal = (Vector(*step["plane"][key]) for key in ("origin", "x_axis", "normal"))
        plane = Placement(origin, Rotation(x_axis, normal.cross(x_axis), normal, "ZXY"))
        faces = [
            [read_loop(loop, count, ring) for ring, loop in enumerate([face["boundary"], *face.get("holes", ())])]
            for count, face in enumerate(step["faces"])
        ]
        span = number(step["span"][0], "span", 0), number(step["span"][1], "span", 1)
        return Step(step.get("label", ""), step["operation"], plane, span, faces)

    dimensions = {dimension["name"]: float(dimension["value"]) for dimension in data.get("dimensions", ())}
    return Part(data.get("name", ""), [read_step(*entry) for entry in enumerate(data["steps"])], dimensions)


def to_json(part: Part) -> str:
    """Numbers are rounded just enough to lose the noise of FreeCAD's solver and quaternions."""
    ties: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def write_step(index: int, step: Step) -> dict[str, Any]:
        def number(value: Linear, **slot: Any) -> float:
            for name, rate in value.rates.items():
                ties[name].append({"step": index, "slot": slot, "rate": round(rate, 14)})
            return round(value.value, 10)

        def point(at: Linear, *where: int) -> list[float]:
            return [number(at.map(lambda z: z.real), x=where), number(at.map(lambda z: z.imag), y=where)]

        def write_loop(loop: Loop, *where: int) -> dict[str, Any]:
            if curves.is_circle(loop):
                centre, radius = point(loop[0].centre, *where, 0), number(loop[0].radius, radius=where)
                return {"circle": {"centre": centre, "radius": radius}}
            return {
                "path": [
                    {"point": point(edge.start, *where, count), "bulge": round(edge.bulge, 13)}
                    for count, edge in enumerate(loop)
                ]
            }

        faces = [
            [write_loop(loop, count, ring) for ring, loop in enumerate(face)] for count, face in enumerate(step.faces)
        ]
        axes = {"origin": step.plane.Base, "x_axis": step.plane.Rotation.multVec(X), "normal": step.normal}
        return {
            "label": step.label,
            "operation": step.operation,
            "plane": {key: [round(component, 13) for component in axis] for key, axis in axes.items()},
            "span": [number(value, span=end) for end, value in enumerate(step.span)],
            "faces": [{"boundary": loops[0], "holes": loops[1:]} for loops in faces],
        }

    steps = [write_step(*entry) for entry in enumerate(part.steps)]
    dimensions = [{"name": name, "value": value, "ties": ties[name]} for name, value in part.dimensions.items()]
    return json.dumps(
        {"format": "billet-part", "version": 1, "name": part.name, "steps": steps, "dimensions": dimensions}
    )
