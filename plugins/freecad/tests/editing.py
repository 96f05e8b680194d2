"""Edited parts are applied in place. The edits here are made by hand, so that no network decides what is tested."""

import json
from math import pi

import FreeCAD
import Part
from freecad.billet import api, jobs, part
from freecad.billet.body.read import read_body
from freecad.billet.library import Solid
from Sketcher import Constraint

from . import by_hand, designs
from .case import Case, bores
from .designs import XZ, box, circle, disc, file, rounded, step, tied


def cover(length=60, thickness=5, holes=((-20 + 3j, 6), (20 + 3j, 6)), outline=None):
    return [
        step("Slab", "add", [0, thickness], outline or box(length, 40)),
        step("Screw holes", "cut", [0, thickness], *(circle(*hole) for hole in holes)),
    ]


class Edits(Case):
    def become(self, body, steps):
        solid = Solid.from_json(steps if isinstance(steps, str) else file(steps))
        jobs.apply(jobs.Candidate(solid, solid.measure()), body, read_body(body))
        self.assert_fully_constrained()
        return api.report(body).assumed


class UsersBody(Edits):
    def setUp(self):
        super().setUp()
        self.body = by_hand.cover(self.document)

    def test_it_reads_as_it_was_modelled(self):
        api.export_part(self.body, self.folder / "cover.json")
        steps = json.loads((self.folder / "cover.json").read_text())["steps"]
        self.assertEqual([each["label"] for each in steps], ["Slab", "Screw holes"])
        copy = api.import_part(self.folder / "cover.json", self.document)
        copy.Placement = self.body.Placement
        self.assert_same_shape(copy.Shape, self.body.Shape)

    def test_only_what_differs_is_changed(self):
        untouched = [self.labelled(label) for label in ("Outline", "Slab")]
        before, placement, names = self.snapshot(untouched), self.body.Placement, self.snapshot().keys()
        self.assertEqual(self.become(self.body, cover(holes=[(20 + 3j, 8), (-20 + 3j, 8)])), ())
        self.assert_solid(self.body, (2400 - 2 * disc(8)) * 5)
        self.assertEqual(
            (self.snapshot(untouched), self.body.Placement, self.snapshot().keys()), (before, placement, names)
        )
        self.assertEqual([c.Type for c in self.labelled("Hole centres").Constraints][::3], ["Diameter", "Equal"])

    def test_named_constraints_take_the_new_sizes_and_sketches_stay_on_their_faces(self):
        self.become(self.body, cover(length=90, thickness=9, holes=[(-35 + 3j, 6), (35 + 3j, 6)]))
        self.assert_solid(self.body, (3600 - 2 * disc(6)) * 9)
        outline, holes = self.labelled("Outline"), self.labelled("Hole centres")
        self.assertEqual((outline.getDatum("long").Value, len(outline.Constraints)), (90, 12))
        self.assertEqual(outline.ExpressionEngine, [])
        self.assertTrue(holes.AttachmentOffset.isIdentity())
        self.assertEqual(self.labelled("Screw holes").Type, "ThroughAll")

    def test_a_relation_that_the_edit_breaks_gives_way_and_is_reported(self):
        (note,) = self.become(self.body, cover(holes=[(-20 + 3j, 6), (20 + 3j, 10)]))
        self.assertRegex(note, "Hole centres.*Equal")
        self.assertEqual(bores(self.body), [6, 10])

    def test_loops_come_and_go(self):
        self.become(self.body, cover(holes=[(20 + 3j, 6)]))
        self.assert_solid(self.body, (2400 - disc(6)) * 5)
        self.become(self.body, cover(holes=[(20 + 3j, 6), (0, 4), (-9j, 4)], outline=rounded(60, 40, 4)))
        self.assert_solid(self.body, (2400 - 16 * (4 - pi) - disc(6) - 2 * disc(4)) * 5)
        self.assertIs(self.labelled("Hole centres").AttachmentSupport[0][0], self.labelled("Slab"))

    def test_steps_come_and_go(self):
        slab, holes = cover()
        boss, drain = (
            step("Boss", "add", [5, 8], circle(0, 10)),
            step("Drain", "cut", [-20, 20], circle(9 + 2j, 2), plane=XZ),
        )
        self.become(self.body, [slab, boss, holes, drain])
        self.assert_solid(self.body, (2400 - 2 * disc(6)) * 5 + disc(10) * 3 - disc(2) * 40)
        self.assertEqual(
            [each.Label for each in read_body(self.body).features], ["Slab", "Boss", "Screw holes", "Drain"]
        )
        self.become(self.body, [slab, boss])
        self.assert_solid(self.body, 12000 + disc(10) * 3)
        self.assertEqual([child.Label for child in self.body.Group], ["Outline", "Slab", "Boss sketch", "Boss"])

    def test_the_first_step_can_be_replaced_under_a_sketch_on_its_face(self):
        self.become(self.body, [step("Disc", "add", [0, 5], circle(0, 70)), cover()[1]])
        self.assert_solid(self.body, (disc(70) - 2 * disc(6)) * 5)

    def test_a_through_cut_can_become_blind(self):
        slab, holes = cover()
        self.become(self.body, [slab, holes | {"span": [3, 5]}])
        self.assert_solid(self.body, 12000 - 4 * disc(6))

    def test_every_way_of_extending_a_pad_is_read_and_kept(self):
        self.become(self.body, cover()[:1])
        pad = self.labelled("Slab")
        for side, is_reversed, before, after in (
            ("One side", True, [-5, 0], [-7, 1]),
            ("Symmetric", False, [-2.5, 2.5], [-2.5, 6]),
            ("Two sides", True, [-5, 2], [-1, 4]),
        ):
            with self.subTest(side):
                pad.SideType, pad.Reversed, pad.Length, pad.Length2 = side, is_reversed, 5, 2
                pad.Profile[0].AttachmentOffset = FreeCAD.Placement()
                self.assertEqual([end.value for end in read_body(self.body).part.steps[0].span], before)
                self.become(self.body, [step("Slab", "add", after, box(60, 40))])
                self.assertEqual(pad.SideType, side)
                self.assert_solid(self.body, 2400 * (after[1] - after[0]))

    def test_a_pocket_up_to_a_face_is_read(self):
        self.labelled("Screw holes").Type = "UpToFirst"
        self.become(self.body, cover(thickness=7))
        self.assertEqual(self.labelled("Screw holes").Type, "UpToFirst")

    def test_a_spreadsheet_cell_takes_the_change_unless_that_would_move_something_else(self):
        sheet = self.document.addObject("Spreadsheet::Sheet", "Sizes")
        sheet.set("A1", "=30 mm")
        sheet.setAlias("A1", "half")
        outline = self.labelled("Outline")
        outline.setExpression("Constraints.long", "<<Sizes>>.half * 2")
        self.document.recompute()
        self.assertEqual(self.become(self.body, cover(length=70)), ())
        self.assertEqual((sheet.half.Value, len(outline.ExpressionEngine)), (35, 1))

        other = self.document.addObject("Part::Box", "Box")
        other.setExpression("Length", "Sizes.half")
        self.document.recompute()
        (note,) = self.become(self.body, cover(length=80))
        self.assertRegex(note, "Outline.*half")
        self.assertEqual((other.Length.Value, outline.getDatum("long").Value), (35, 80))

    def test_a_varset_property_takes_the_change(self):
        sizes = self.document.addObject("App::VarSet", "VarSet")
        sizes.Label = "My sizes"
        sizes.addProperty("App::PropertyLength", "Stock")
        sizes.Stock = 6
        self.labelled("Slab").setExpression("Length", "<<My sizes>>.Stock - 1 mm")
        self.document.recompute()
        self.assertEqual(self.become(self.body, cover(thickness=7.25)), ())
        self.assertEqual((sizes.Stock.Value, len(self.labelled("Slab").ExpressionEngine)), (8.25, 1))

    def test_a_size_that_follows_another_stays_put(self):
        self.labelled("Outline").setExpression("Constraints[11]", ".Constraints.long - 20 mm")
        self.document.recompute()
        self.become(self.body, cover(length=70))
        self.assert_solid(self.body, (2800 - 2 * disc(6)) * 5)

    def test_a_hole_feature_is_resized_and_split(self):
        sketch = by_hand.on_top(self.body, "Pin centres")
        for index, y in enumerate((-12.0, 12.0)):
            sketch.addGeometry(Part.Point(FreeCAD.Vector(1, y)), False)
            sketch.addConstraint([Constraint("DistanceX", index, 1, 1.0), Constraint("DistanceY", index, 1, y)])
        hole = by_hand.feature(self.body, "Hole", "Pins", sketch, Diameter=3)
        self.become(self.body, [*cover(), step("Pins", "cut", [0, 5], circle(1 - 12j, 4), circle(1 + 14j, 4))])
        self.assertEqual((hole.Diameter.Value, sketch.Geometry[1].Y), (4, 14))
        self.become(self.body, [*cover(), step("Pins", "cut", [0, 5], circle(1 - 12j, 4), circle(1 + 14j, 2))])
        self.assertEqual((hole.Diameter.Value, bores(self.body)), (4, [2, 4, 6, 6]))

    def test_a_feature_that_cannot_be_read_is_named_and_kept(self):
        fillet = by_hand.fillet(self.body)
        (unread,) = read_body(self.body).unread
        self.assertRegex(unread, "Soft edge.*Fillet")
        with self.assertRaisesRegex(api.BilletError, "Soft edge"):
            api.export_part(self.body, self.folder / "cover.stl")
        self.become(self.body, [*cover(length=70, thickness=6), step("Boss", "add", [6, 8], circle(0, 10))])
        self.assert_solid(self.body, (2800 - 2 * disc(6)) * 6 + 2 * disc(10) - 70 * (1 - pi / 4))
        self.assertIs(self.body.Tip.BaseFeature, fillet)
        self.assert_close(api.report(self.body).volume_mm3, self.body.Shape.Volume)

    def test_an_edit_that_breaks_a_feature_changes_nothing(self):
        by_hand.fillet(self.body)
        before = self.snapshot()
        for self.document.UndoMode in (0, 1):
            with self.assertRaisesRegex(api.BilletError, "Soft edge"):
                self.become(self.body, cover(thickness=0.5))
            self.assertEqual((self.snapshot(), self.document.UndoCount), (before, 0))

    def test_an_edit_is_one_undo_step(self):
        before = self.snapshot()
        self.become(self.body, [cover(outline=rounded(70, 40, 3))[0], step("Boss", "add", [5, 8], circle(0, 10))])
        after = self.snapshot()
        for move, state in ((self.document.undo, before), (self.document.redo, after)):
            move()
            self.document.recompute()
            self.assertEqual(self.snapshot(), state)

    def test_a_selected_face_or_edge_gives_a_point_on_it(self):
        for kind, shapes in (("Face", self.body.Shape.Faces), ("Edge", self.body.Shape.Edges)):
            for index, shape in enumerate(shapes, 1):
                point = self.body.Placement.multVec(FreeCAD.Vector(jobs.point_on(self.body, f"{kind}{index}")))
                self.assertLess(shape.distToShape(Part.Vertex(point))[0], 1e-6)
        with self.assertRaisesRegex(api.BilletError, "Face99"):
            jobs.point_on(self.body, "Face99")


class BilletsBody(Edits):
    def test_every_design_reads_back_with_its_dimensions_and_takes_new_values_in_its_varset_alone(self):
        for design in designs.DESIGNS:
            with self.subTest(design.__name__):
                self.document = FreeCAD.newDocument()
                body = self.imported(tied(design))
                before = {each.Name: each.ExpressionEngine for each in self.document.Objects}
                values = {name: 1.1 * value for name, value in designs.defaults(design).items()}
                edited = Solid.from_json(part.to_json(read_body(body).part)).with_dimensions(values)
                self.assertEqual(self.become(body, edited.to_json()), ())
                self.assert_solid(body, design(**values)[1])
                self.assertEqual({each.Name: each.ExpressionEngine for each in self.document.Objects}, before)

    def test_a_recounted_bolt_circle_still_follows_its_dimension(self):
        body = self.imported(tied(designs.flange))
        self.reopened()
        body = self.document.Body
        for count, diameter in ((8, 60), (3, 70), (5, 64)):
            self.become(body, tied(designs.flange, count=count, bolt_circle_diameter=diameter - 2))
            self.document.Dimensions.bolt_circle_diameter = diameter
            self.document.recompute()
            self.assert_solid(body, designs.flange(count=count)[1])
            holes = [each for each in self.labelled("Flange sketch").Geometry if getattr(each, "Radius", 0) == 3.5]
            self.assertEqual([round(2 * hole.Center.Length, 6) for hole in holes], [diameter] * count)
            self.assertEqual(len(self.labelled("Flange sketch").Geometry), 2 + 2 * count)

    def test_a_feature_changed_by_hand_keeps_the_change_and_its_expressions(self):
        body = self.imported(tied(designs.tray))
        self.labelled("Box").setExpression("Length", "Dimensions.height - 1 mm")
        self.document.recompute()
        read = json.loads(part.to_json(read_body(body).part))
        read["steps"][0]["span"] = [0, 15]
        self.become(body, json.dumps(read))
        self.assert_solid(body, designs.tray(height=15)[1])
        self.document.Dimensions.length = 90
        self.document.recompute()
        self.assert_solid(body, designs.tray(length=90, height=15)[1])

    def test_dimensions_come_and_go(self):
        def pegged(length=80, width=50, thickness=6, peg=9):
            steps = [
                step("Plate", "add", [0, thickness], box(length, width)),
                step("Peg", "add", [0, 20], circle(0, peg)),
            ]
            return steps, length * width * thickness + disc(peg) * (20 - thickness)

        body = self.imported(tied(designs.plate))
        self.become(body, tied(pegged))
        varset = self.document.Dimensions
        self.assertFalse(hasattr(varset, "hole_diameter") or hasattr(varset, "corner_radius"))
        varset.peg, varset.length, varset.thickness = 12, 95, 4
        self.document.recompute()
        self.assert_solid(body, pegged(95, 50, 4, 12)[1])
