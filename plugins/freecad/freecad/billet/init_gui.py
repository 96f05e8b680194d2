"""Registers the workbench and its preferences. FreeCAD runs this at every start, so all else waits for first use."""

import os

import FreeCADGui

RESOURCES = os.path.join(os.path.dirname(__file__), "resources")


class BilletWorkbench(FreeCADGui.Workbench):
    MenuText = "Billet"
    ToolTip = "Make and edit Bodies from text, or from a target area and volume"
    # The preferences dialog finds its icon by this name.
    Icon = os.path.join(RESOURCES, "preferences-billet.svg")

    def Initialize(self) -> None:
        from .gui import commands

        names = commands.register()
        self.appendToolbar("Billet", names)
        self.appendMenu("&Billet", names)

    def GetClassName(self) -> str:
        return "Gui::PythonWorkbench"


FreeCADGui.addIconPath(RESOURCES)
FreeCADGui.addPreferencePage(os.path.join(RESOURCES, "preferences.ui"), "Billet")
FreeCADGui.addWorkbench(BilletWorkbench())
