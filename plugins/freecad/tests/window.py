"""The real workbench and task panel."""

import os
import sys
from pathlib import Path

import FreeCAD
import FreeCADGui
import Part
from PySide import QtWidgets
from PySide.QtCore import QTimer

from . import driver

# What FreeCAD's own start imported, before these tests import more.
AT_START = sorted(name for name in sys.modules if name.startswith("freecad.billet"))

from . import by_hand, designs
from .case import Case, bores
from .requests import PLATE


class Window(Case):
    def setUp(self):
        super().setUp()
        self.window = driver.open_workbench()
        self.addCleanup(lambda: driver.form() and driver.press("Cancel"))

    def previews(self):
        nodes = FreeCADGui.ActiveDocument.ActiveView.getSceneGraph().getChildren()
        return sum(node.getName() == "BilletPreview" for node in nodes)

    def console(self):
        return self.window.findChild(QtWidgets.QPlainTextEdit, "Python console").toPlainText()

    def test_start_imports_next_to_nothing(self):
        self.assertEqual(AT_START, ["freecad.billet", "freecad.billet.init_gui"])

    def test_type_ok_undo_redo_save_reopen_edit(self):
        form = driver.press_tool("From Text")
        driver.ask(form, PLATE)
        self.assertRegex(form.report.text(), "Volume.*Understood.*80")
        self.assertEqual((self.document.Objects, self.previews()), ([], 1))
        driver.press("Ok")
        self.assert_solid(self.document.Body, (4000 - designs.disc(10)) * 6)
        self.assertEqual((driver.form(), self.previews(), self.document.UndoCount), (None, 0, 1))
        self.assertEqual([each for each in self.document.Body.Group[1:] if each.Visibility], [self.document.Body.Tip])
        FreeCADGui.runCommand("Std_Undo")
        self.assertEqual(self.document.Objects, [])
        FreeCADGui.runCommand("Std_Redo")
        self.reopened()
        form = driver.press_tool("Edit With Text")
        # OK needs no preview first.
        driver.type_into(form.words, "change the hole diameter to 14 mm")
        driver.press("Ok")
        driver.wait_for(lambda: not driver.form() or form.warning.isVisible())
        self.assert_solid(self.document.Body, (4000 - designs.disc(14)) * 6)
        self.assertEqual(self.document.UndoCount, 1)

    def test_targets_follow_the_unit_system_and_the_recorded_call_gives_the_chosen_part(self):
        self.document.UnitSystem = 3
        self.addCleanup(FreeCAD.Units.setSchema, 0)
        FreeCAD.Units.setSchema(3)
        form = driver.press_tool("From Targets")
        self.assertIn("in^3", form.volume.field.text())
        driver.type_into(form.area.field, "20 in^2")
        driver.type_into(form.volume.field, "2 in^3")
        driver.click(form.preview)
        driver.settle(form)
        driver.pick(form, 2)
        self.assertIn("in³", form.report.text())
        driver.press("Ok")
        body = self.document.Body
        self.assert_close(body.Shape.Volume, 2 * 25.4**3, 1e-3)
        self.assert_close(body.Shape.Area, 20 * 25.4**2, 1e-3)
        recorded = [
            line.removeprefix(">>> ").removeprefix("# ") for line in self.console().splitlines() if "api" in line
        ]
        self.assertIn("choice=2", recorded[-1])
        exec("\n".join(recorded[-2:]), {"App": FreeCAD})  # noqa: S102
        self.assert_same_shape(self.document.Body001.Shape, body.Shape)

    def test_a_clicked_face_is_this_hole_and_cancel_changes_nothing(self):
        body = by_hand.cover(self.document)
        index = next(i for i, face in enumerate(body.Shape.Faces, 1) if isinstance(face.Surface, Part.Cylinder))
        for button, diameters in (("Cancel", [6, 6]), ("Ok", [6, 10])):
            FreeCADGui.Selection.addSelection(self.document.Name, body.Name, f"{body.Tip.Name}.Face{index}")
            shown = body.ViewObject.SwitchNode.whichChild.getValue()
            form = driver.press_tool("Edit With Text")
            driver.ask(form, "change the diameter of this hole to 10 mm")
            self.assertEqual(self.previews(), 1)
            FreeCADGui.Selection.clearSelection()
            driver.press(button)
            self.assertEqual((bores(body), self.previews()), (diameters, 0))
            self.assertEqual(body.ViewObject.SwitchNode.whichChild.getValue(), shown)

    def test_an_impossible_request_shows_its_cause_and_cannot_be_accepted(self):
        form = driver.press_tool("From Targets")
        driver.type_into(form.area.field, "1 mm^2")
        driver.press("Ok")
        driver.settle(form)
        self.assertIn("sphere", form.warning.text())
        self.assertEqual(self.document.Objects, [])

    def test_stop_and_cancel_while_the_engine_works(self):
        FreeCAD.closeDocument(self.document.Name)
        form = driver.press_tool("From Targets")
        form.preview.click()
        self.assertTrue(form.progress.isVisible())
        form.stop.click()
        self.assertFalse(form.progress.isVisible())
        form.preview.click()
        driver.press("Cancel")
        driver.pause(0.5)
        self.assertEqual((FreeCAD.listDocuments(), driver.form()), ({}, None))

    def test_closing_the_document_closes_the_panel(self):
        driver.settle(driver.press_tool("From Targets"))
        FreeCAD.closeDocument(self.document.Name)
        driver.wait_for(lambda: not FreeCADGui.Control.activeDialog())

    def test_import_and_export_through_their_dialogs(self):
        def answer(name):
            dialog = QtWidgets.QApplication.activeModalWidget()
            if dialog is None:
                return QTimer.singleShot(50, lambda: answer(name))
            dialog.findChild(QtWidgets.QLineEdit).setText(str(self.folder / name))
            dialog.accept()

        (self.folder / "it's.json").write_text(designs.tied(designs.wedge))
        for command, name in (("Import Part…", "it's.json"), ("Export Part…", "out")):
            answer(name)
            driver.press_tool(command)
        self.assert_solid(self.document.Body, designs.wedge()[1])
        self.assertIn('"rise"', (self.folder / "out.json").read_text())

    def test_the_macro_opens_the_panel_from_another_workbench(self):
        FreeCADGui.activateWorkbench("PartDesignWorkbench")
        exec(Path(os.environ["FREECAD_USER_HOME"], "Mod/Billet/Billet.FCMacro").read_text(), {})  # noqa: S102
        driver.wait_for(driver.form)
        self.assertEqual(driver.form().windowTitle(), "Part From Text")

    def test_the_preferences_page_sets_the_number_of_candidates(self):
        def fill():
            dialog = QtWidgets.QApplication.activeModalWidget()
            if dialog is None:
                return QTimer.singleShot(50, fill)
            dialog.findChild(QtWidgets.QSpinBox, "candidates").setValue(2)
            dialog.accept()

        self.addCleanup(FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Mod/Billet").RemInt, "Candidates")
        fill()
        FreeCADGui.showPreferences("Billet", 0)
        form = driver.press_tool("From Targets")
        driver.settle(form)
        self.assertEqual(form.choices.count(), 2)
