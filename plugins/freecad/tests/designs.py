"""Parts in Billet's JSON. Each design is a function from named dimensions to steps and a volume worked out by hand."""

import inspect
import json
from cmath import rect
from math import pi, sqrt, tan

XY = {"origin": [0, 0, 0], "x_axis": [1, 0, 0], "normal": [0, 0, 1]}
XZ = {"origin": [0, 0, 0], "x_axis": [1, 0, 0], "normal": [0, -1, 0]}
DOWN = {"origin": [0, 0, 0], "x_axis": [0, 1, 0], "normal": [0, 0, -1]}
SLANTED = {"origin": [5, -3, 2], "x_axis": [0.6, 0.8, 0], "normal": [0.48, -0.36, 0.8]}
QUARTER = tan(pi / 8)


def circle(centre, diameter):
    return {"circle": {"centre": [centre.real, centre.imag], "radius": diameter / 2}}


def path(points, bulges=()):
    bulges = bulges or [0] * len(points)
    return {"path": [{"point": [p.real, p.imag], "bulge": b} for p, b in zip(points, bulges, strict=True)]}


def corners(x, y):
    return [complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y)]


def box(length, width, centre=0):
    return path([centre + corner for corner in corners(length / 2, width / 2)])


def rounded(length, width, radius, centre=0):
    spokes = [(-1, -1j), (-1j, 1), (1, 1j), (1j, -1)]
    inner = corners(length / 2 - radius, width / 2 - radius)
    points = [centre + at + radius * spoke for at, pair in zip(inner, spokes, strict=True) for spoke in pair]
    return path(points, [QUARTER, 0] * 4)


def slot(centres, width, turn=1):
    return path([corner * turn for corner in corners(centres / 2, width / 2)], [0, 1, 0, 1])


def step(label, operation, span, *faces, plane=XY):
    faces = [face if isinstance(face, list) else [face] for face in faces]
    faces = [{"boundary": loops[0], "holes": loops[1:]} for loops in faces]
    return {"label": label, "operation": operation, "plane": plane, "span": span, "faces": faces}


def disc(diameter):
    return pi * diameter**2 / 4


def plate(length=80, width=50, thickness=6, corner_radius=5, hole_diameter=5.5, inset=10):
    holes = [circle(at, hole_diameter) for at in corners(length / 2 - inset, width / 2 - inset)]
    steps = [
        step("Plate", "add", [0, thickness], rounded(length, width, corner_radius)),
        step("Holes", "cut", [0, thickness], *holes),
    ]
    return steps, (length * width - (4 - pi) * corner_radius**2 - 4 * disc(hole_diameter)) * thickness


def flange(diameter=90, thickness=8, hub=36, hub_height=14, bore=16, bolt_circle_diameter=66, hole=7, *, count=6):
    holes = [circle(rect(bolt_circle_diameter / 2, 2 * pi * index / count), hole) for index in range(count)]
    steps = [
        step("Flange", "add", [0, thickness], [circle(0, diameter), *holes]),
        step("Hub", "add", [thickness, thickness + hub_height], circle(0, hub)),
        step("Bore", "cut", [-1, thickness + hub_height + 1], circle(0, bore)),
    ]
    return steps, (disc(diameter) - count * disc(hole) - disc(bore)) * thickness + (disc(hub) - disc(bore)) * hub_height


def nut(across_flats=17, h=8, bore=9):
    hexagon = path([rect(across_flats / sqrt(3), pi * index / 3) for index in range(6)])
    steps = [step("Nut", "add", [-h / 2, h / 2], [hexagon, circle(0, bore)])]
    return steps, (across_flats**2 * sqrt(3) / 2 - disc(bore)) * h


def link(centres=60, width=20, thickness=4, eye=8, window=14):
    eyes = [circle(side * centres / 2, eye) for side in (-1, 1)]
    steps = [
        step("Link", "add", [0, thickness], [slot(centres, width), *eyes, slot(window, 4, rect(1, 0.4))], plane=SLANTED)
    ]
    return steps, (centres * width + disc(width) - 2 * disc(eye) - window * 4 - disc(4)) * thickness


def bracket(foot=50, upright=40, wall=4, length=30, chamfer=2, hole=6, inset=10):
    outline = [0, foot, complex(foot, wall), complex(wall + chamfer, wall), complex(wall, wall + chamfer)]
    outline += [complex(wall, upright), upright * 1j]
    steps = [
        step("Angle", "add", [-length, 0], path(outline[::-1]), plane=XZ),
        step("Foot hole", "cut", [-wall, 0], circle(complex(length / 2, foot - inset), hole), plane=DOWN),
    ]
    return steps, ((foot + upright - wall) * wall + chamfer**2 / 2) * length - disc(hole) * wall


def tray(length=70, width=40, height=20, wall=2, floor=3):
    steps = [
        step("Box", "add", [0, height], box(length, width, complex(length, width) / 2)),
        step(
            "Hollow",
            "cut",
            [floor, height],
            rounded(length - 2 * wall, width - 2 * wall, 3, complex(length, width) / 2),
        ),
    ]
    return steps, length * width * height - ((length - 2 * wall) * (width - 2 * wall) - 9 * (4 - pi)) * (height - floor)


def cross(span=40, arm=10, thickness=5):
    return [step("Arms", "add", [0, thickness], box(span, arm), box(arm, span))], (2 * span - arm) * arm * thickness


def wedge(base=30, rise=18, depth=12, kept=7):
    steps = [
        step("Wedge", "add", [0, depth], path([0, base, rise * 1j])),
        step("Trim", "intersect", [1, kept], box(4 * base, 4 * rise)),
    ]
    return steps, base * rise / 2 * (kept - 1)


def sail(base=30, rise=18, depth=3):
    """Its arc's chord turns as the dimensions change."""
    steps = [step("Sail", "add", [0, depth], path([0, base, rise * 1j], [0, 1, 0]))]
    return steps, (base * rise / 2 + disc(abs(complex(base, rise))) / 2) * depth


DESIGNS = [plate, flange, nut, link, bracket, tray, cross, wedge, sail]


def defaults(design):
    parameters = inspect.signature(design).parameters.values()
    return {each.name: each.default for each in parameters if each.kind != each.KEYWORD_ONLY}


def _slots(steps):
    for index, each in enumerate(steps):
        yield from ((index, {"span": end}, value) for end, value in enumerate(each["span"]))
        for count, face in enumerate(each["faces"]):
            for ring, loop in enumerate([face["boundary"], *face["holes"]]):
                if "circle" in loop:
                    yield index, {"radius": [count, ring]}, loop["circle"]["radius"]
                points = [loop["circle"]["centre"]] if "circle" in loop else [v["point"] for v in loop["path"]]
                for vertex, point in enumerate(points):
                    yield from (
                        (index, {axis: [count, ring, vertex]}, at) for axis, at in zip("xy", point, strict=True)
                    )


def file(steps, dimensions=()):
    return json.dumps({"format": "billet-part", "version": 1, "steps": steps, "dimensions": list(dimensions)})


def tied(design, **changes):
    """The design's file, with each dimension's ties found by building it again a millimetre larger."""
    values = defaults(design) | changes
    steps, _ = design(**values)
    dimensions = []
    for name in defaults(design):
        larger, _ = design(**values | {name: values[name] + 1})
        pairs = zip(_slots(steps), _slots(larger), strict=True)
        ties = [{"step": a[0], "slot": a[1], "rate": b[2] - a[2]} for a, b in pairs if abs(b[2] - a[2]) > 1e-9]
        dimensions.append({"name": name, "value": values[name], "ties": ties})
    return file(steps, dimensions)
