"""What the tests share."""

import tempfile
import unittest
from pathlib import Path

import FreeCAD
import Part
from freecad.billet import api


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.document = FreeCAD.newDocument()
        self.document.UndoMode = 1
        self.addCleanup(lambda: [FreeCAD.closeDocument(name) for name in FreeCAD.listDocuments()])

    def imported(self, text):
        path = self.folder / "pièce.json"
        path.write_text(text)
        return api.import_part(path, self.document)

    def labelled(self, label):
        (found,) = self.document.getObjectsByLabel(label)
        return found

    def reopened(self):
        path = str(self.folder / "saved.FCStd")
        self.document.saveAs(path)
        FreeCAD.closeDocument(self.document.Name)
        self.document = FreeCAD.openDocument(path)

    def snapshot(self, objects=None):
        """All that a user could see of some objects, or of the document."""
        state = {}
        for each in objects or self.document.Objects:
            state[each.Name] = [each.Label, each.isValid(), sorted(each.ExpressionEngine)]
            state[each.Name] += [str(getattr(each, name, "")) for name in ("Placement", "Length", "Type", "Geometry")]
            state[each.Name] += [(c.Type, c.Name, round(c.Value, 9)) for c in getattr(each, "Constraints", ())]
            if each.TypeId == "PartDesign::Body":
                state[each.Name] += [round(each.Shape.Volume, 6), [child.Name for child in each.Group], each.Tip.Name]
        return state

    def assert_close(self, found, wanted, share=1e-7):
        self.assertAlmostEqual(found, wanted, delta=abs(wanted) * share)

    def assert_solid(self, body, volume):
        self.assertEqual([each.Label for each in self.document.Objects if not each.isValid()], [])
        self.assertTrue(body.Shape.isValid())
        self.assert_close(body.Shape.Volume, volume)

    def assert_same_shape(self, one, other):
        self.assert_close(one.Area, other.Area)
        self.assert_close(one.common(other).Volume, other.Volume, 1e-6)

    def assert_fully_constrained(self):
        for sketch in self.document.findObjects("Sketcher::SketchObject"):
            self.assertEqual(
                (sketch.solve(), sketch.DoF, sketch.PartiallyRedundantConstraints), (0, 0, []), sketch.Label
            )
            self.assertNotIn("Block", [constraint.Type for constraint in sketch.Constraints])

    def assert_as_reported(self, body):
        report = api.report(body)
        self.assertTrue(body.Shape.isValid())
        self.assert_close(body.Shape.Area, report.area_mm2, 1e-3)
        self.assert_close(body.Shape.Volume, report.volume_mm3, 1e-3)
        self.assert_fully_constrained()


def bores(body):
    """The diameter of each round face."""
    return sorted(round(2 * f.Surface.Radius, 6) for f in body.Shape.Faces if isinstance(f.Surface, Part.Cylinder))
