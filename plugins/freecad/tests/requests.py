"""The scripting API, with the shipped networks."""

import threading

import FreeCAD
import Part
from freecad.billet import api

from . import by_hand
from .case import Case, bores
from .designs import disc

PLATE = "a rectangular plate 80 mm long, 50 mm wide and 6 mm thick, with a 10 mm hole in the centre"


class Targets(Case):
    def test_bodies_have_the_target_area_and_volume(self):
        for seed in range(3):
            body = api.generate("60 cm2", FreeCAD.Units.Quantity("12 cm^3"), self.document, seed=seed)
            self.assert_close(body.Shape.Area, 6000, 1e-3)
            self.assert_close(body.Shape.Volume, 12000, 1e-3)
            self.assert_as_reported(body)
        self.assertEqual(self.document.UndoCount, 3)

    def test_bad_requests_name_the_cause_and_change_nothing(self):
        for cause, arguments in (
            ("sphere", {"area": 1, "volume": 1000}),
            ("above zero", {"volume": -1}),
            ("no volume", {"volume": FreeCAD.Units.Quantity("3 mm")}),
            ("count", {"volume": 1, "count": -1}),
            ("choice 2", {"volume": 1000, "choice": 2}),
        ):
            with self.assertRaisesRegex(api.BilletError, cause):
                api.generate(**arguments)
        self.assertEqual(self.document.Objects, [])

    def test_a_job_runs_on_another_thread_and_can_be_cancelled(self):
        job, raised = api.Job("generate", volume=1000), []
        thread = threading.Thread(
            target=lambda: raised.append(self.assertRaises(api.Cancelled, job.run, lambda _: False))
        )
        thread.start()
        thread.join()
        self.assertEqual(len(raised), 1)

    def test_the_model_folder_preference_is_used(self):
        preferences = FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Mod/Billet")
        preferences.SetString("ModelFolder", str(self.folder))
        self.addCleanup(preferences.RemString, "ModelFolder")
        with self.assertRaisesRegex(api.BilletError, self.folder.name):
            api.generate(volume=1000)


class Words(Case):
    def test_a_described_part_is_exact_and_can_be_edited(self):
        body = api.text(PLATE, self.document)
        self.assert_solid(body, (4000 - disc(10)) * 6)
        self.assert_as_reported(body)
        api.edit(body, "change the hole diameter to 14 mm")
        self.assert_solid(body, (4000 - disc(14)) * 6)
        self.document.Dimensions.thickness = 9
        self.document.recompute()
        self.assert_solid(body, (4000 - disc(14)) * 9)

    def test_this_hole_is_the_selected_one(self):
        for side in (-1, 1):
            body = by_hand.cover(self.document)
            holes = [(i, face) for i, face in enumerate(body.Shape.Faces, 1) if isinstance(face.Surface, Part.Cylinder)]
            index, face = holes[side > 0]
            api.edit(body, "change the diameter of this hole to 10 mm", at=f"Face{index}")
            self.assertEqual(bores(body), [6, 10])
            grown = next(each for each in body.Shape.Faces if getattr(each.Surface, "Radius", 0) > 4)
            self.assertTrue(grown.CenterOfMass.isEqual(face.CenterOfMass, 1e-6))
            self.assert_as_reported(body)

    def test_a_feature_that_was_not_read_is_named_in_the_report(self):
        body = by_hand.cover(self.document)
        fillet = by_hand.fillet(body)
        api.edit(body, "change the diameter of the holes to 8 mm")
        self.assertEqual((bores(body), body.Tip), ([2, 8, 8], fillet))
        self.assertRegex(" ".join(api.report(body).unmet), "Soft edge")
