"""A Body modelled as a person would, with none of the add-on's code."""

import FreeCAD
import Part
from FreeCAD import Vector
from Sketcher import Constraint


def sketch_on(body, label, support, element=""):
    sketch = body.newObject("Sketcher::SketchObject", "Sketch")
    sketch.Label, sketch.AttachmentSupport, sketch.MapMode = label, [(support, element)], "FlatFace"
    return sketch


def feature(body, kind, label, sketch, **settings):
    made = body.newObject(f"PartDesign::{kind}", kind)
    made.Label, made.Profile = label, sketch
    for name, value in settings.items():
        setattr(made, name, value)
    body.Document.recompute()
    return made


def on_top(body, label, height=5):
    faces = enumerate(body.Tip.Shape.Faces, 1)
    top = next(index for index, face in faces if abs(face.CenterOfMass.z - height) < 1e-6)
    return sketch_on(body, label, body.Tip, f"Face{top}")


def add_circle(sketch, x, y, diameter=None):
    """With no diameter, it equals the first circle."""
    index = sketch.addGeometry(Part.Circle(Vector(x, y), Vector(0, 0, 1), (diameter or 1) / 2))
    size = Constraint("Diameter", index, float(diameter)) if diameter else Constraint("Equal", 0, index)
    sketch.addConstraint(
        [size, Constraint("DistanceX", index, 3, float(x)), Constraint("DistanceY", index, 3, float(y))]
    )


def cover(document):
    """60 x 40 x 5, drawn clockwise about a construction point, with two holes of 6 sketched on its top face."""
    body = document.addObject("PartDesign::Body", "Body")
    body.Label = "My cover"
    sketch = sketch_on(body, "Outline", body.Origin.OriginFeatures[3])
    points = [Vector(-30, -20), Vector(-30, 20), Vector(30, 20), Vector(30, -20)]
    sketch.addGeometry([Part.LineSegment(points[index], points[(index + 1) % 4]) for index in range(4)], False)
    sketch.addGeometry(Part.Point(Vector()), True)
    sketch.addConstraint([Constraint("Coincident", index, 2, (index + 1) % 4, 1) for index in range(4)])
    sketch.addConstraint([Constraint("Horizontal" if index % 2 else "Vertical", index) for index in range(4)])
    sketch.addConstraint([Constraint("Symmetric", 0, 1, 2, 1, 4, 1), Constraint("Coincident", 4, 1, -1, 1)])
    sketch.renameConstraint(sketch.addConstraint(Constraint("Distance", 1, 60.0)), "long")
    sketch.renameConstraint(sketch.addConstraint(Constraint("DistanceY", 0, 1, 0, 2, 40.0)), "short side")
    feature(body, "Pad", "Slab", sketch, Length=5)
    holes = on_top(body, "Hole centres")
    add_circle(holes, -20, 3, 6)
    add_circle(holes, 20, 3)
    feature(body, "Pocket", "Screw holes", holes, Type="ThroughAll")
    body.Placement = FreeCAD.Placement(Vector(100, 20, -7), FreeCAD.Rotation(Vector(1, 2, 3), 40))
    document.recompute()
    return body


def fillet(body):
    """Rounds the top's back edge with a radius of 1."""
    edges = enumerate(body.Tip.Shape.Edges, 1)
    back = next(index for index, edge in edges if edge.CenterOfMass.isEqual(Vector(0, 20, 5), 1e-6))
    base, made = body.Tip, body.newObject("PartDesign::Fillet", "Fillet")
    made.Label, made.Base, made.Radius = "Soft edge", (base, [f"Edge{back}"]), 1
    body.Document.recompute()
    return made
