"""Parts become native Bodies."""

import cmath
import json
import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import FreeCAD
from freecad.billet import api
from freecad.billet.library import Solid

from . import designs
from .case import Case
from .designs import box, circle, file, path, step, tied


class Building(Case):
    def kinds(self, label):
        return Counter(constraint.Type for constraint in self.labelled(label).Constraints)

    def test_each_design_is_fully_constrained_with_or_without_named_dimensions(self):
        for design in designs.DESIGNS:
            with self.subTest(design.__name__):
                steps, volume = design()
                for text in (tied(design), file(steps)):
                    self.assert_solid(self.imported(text), volume)
        self.assert_fully_constrained()

    def test_a_named_dimension_gives_the_solid_that_it_gives_in_billet(self):
        dice = random.Random(1)
        for design in designs.DESIGNS:
            self.document = FreeCAD.newDocument()
            body, varset = self.imported(tied(design)), self.document.Dimensions
            for scale in (1, 4, 0.8):
                values = {
                    name: scale * value * dice.uniform(0.9, 1.1) for name, value in designs.defaults(design).items()
                }
                with self.subTest(design.__name__, **values):
                    for name, value in values.items():
                        setattr(varset, "h_" if name == "h" else name, value)
                    self.document.recompute()
                    self.assert_solid(body, design(**values)[1])
                    self.assert_fully_constrained()
            self.assert_same_shape(
                body.Shape, self.imported(Solid.from_json(tied(design)).with_dimensions(values).to_json()).Shape
            )

    def test_constraints_and_labels_are_those_a_person_would_use(self):
        body = self.imported(tied(designs.plate))
        labels = [child.Label for child in body.Group]
        self.assertEqual(labels, ["Dimensions", "Plate sketch", "Plate", "Holes sketch", "Holes"])
        self.assertEqual(self.kinds("Plate sketch")["Tangent"], 8)
        self.assertEqual(self.kinds("Holes sketch")["Equal"], 3)
        drivers = sorted(text for _, text in self.labelled("Plate sketch").ExpressionEngine)
        self.assertEqual(drivers, ["Dimensions.corner_radius", "Dimensions.length", "Dimensions.width"])
        self.assertEqual(self.labelled("Holes").Type, "ThroughAll")
        self.imported(file(designs.flange()[0]))
        self.assertEqual(self.kinds("Flange sketch")["Diameter"], 3)
        self.assertEqual(self.kinds("Flange sketch")["Angle"], 5)

    def test_random_outlines_of_lines_and_arcs_are_fully_constrained(self):
        dice = random.Random(2)
        for _ in range(25):
            count = dice.randint(4, 9)
            points = [cmath.rect(dice.choice([20, dice.uniform(15, 25)]), cmath.tau * i / count) for i in range(count)]
            points = [complex(round(p.real, digits := dice.choice([0, 9])), round(p.imag, digits)) for p in points]
            bulges = [dice.choice([0, 0, 1e-3, dice.uniform(-0.1, 0.3)]) for _ in points]
            text = file([step("", "add", [0, 2], [path(points, bulges), circle(dice.choice([0, 1j]), 3)])])
            self.assert_solid(self.imported(text), Solid.from_json(text).measure().volume_mm3)
        self.assert_fully_constrained()

    def test_touching_faces_become_one_outline_and_separate_ones_stay_apart(self):
        body = self.imported(file([step("Bars", "add", [0, 1], box(10, 10), box(10, 10, 10), box(2, 2, 40))]))
        self.assert_solid(body, 204)
        self.assertEqual((len(body.Shape.Solids), len(self.labelled("Bars sketch").Geometry)), (2, 8))

    def test_export_gives_back_the_part_with_its_dimensions_as_they_are_now(self):
        body = self.imported(tied(designs.plate))
        self.document.Dimensions.length = 100
        api.export_part(body, self.folder / "out.json")
        wider = Solid.load(self.folder / "out.json").with_dimensions({"width": 70})
        self.assert_close(wider.measure().volume_mm3, designs.plate(length=100, width=70)[1])

    def test_a_dimension_is_not_exported_once_the_user_has_overridden_it(self):
        body = self.imported(tied(designs.tray))
        self.labelled("Box").setExpression("Length", "19 mm")
        self.document.recompute()
        api.export_part(body, self.folder / "out.json")
        self.assert_close(Solid.load(self.folder / "out.json").measure().volume_mm3, designs.tray(height=19)[1])
        self.assertNotIn(
            "height", [each["name"] for each in json.loads((self.folder / "out.json").read_text())["dimensions"]]
        )

    def test_an_import_is_one_undo_step(self):
        self.imported(tied(designs.wedge))
        before = self.snapshot()
        self.document.undo()
        self.assertEqual(self.document.Objects, [])
        self.document.redo()
        self.document.recompute()
        self.assertEqual(self.snapshot(), before)

    def test_bad_files_name_the_cause_and_change_nothing(self):
        nothing_left = file([step("", "add", [0, 1], box(1, 1)), step("", "cut", [0, 1], box(2, 2))])
        for text, cause in ((tied(designs.plate)[:200], "JSON|damaged"), (nothing_left, "nothing"), ("", "empty")):
            with self.assertRaisesRegex(api.BilletError, cause):
                self.imported(text)
        with self.assertRaisesRegex(api.BilletError, "absent.json"):
            api.import_part(self.folder / "absent.json", self.document)
        self.assertEqual((self.document.Objects, self.document.UndoCount), ([], 0))

    def test_the_document_recomputes_in_a_freecad_without_the_addon(self):
        self.imported(tied(designs.flange))
        self.reopened()
        script = f"""
import importlib.util
assert importlib.util.find_spec("freecad.billet") is None
document = App.openDocument({self.document.FileName!r})
document.Dimensions.bolt_circle_diameter, document.Dimensions.thickness = 60, 11
document.recompute()
open({str(self.folder / "volume")!r}, "w").write(str(document.Body.Shape.Volume))
"""
        command = [Path(os.environ["FREECAD_BIN"], "freecadcmd"), "-c", script]
        subprocess.run(command, env=os.environ | {"FREECAD_USER_HOME": str(self.folder)}, check=True, timeout=300)
        self.assert_close(float((self.folder / "volume").read_text()), designs.flange(thickness=11)[1])
