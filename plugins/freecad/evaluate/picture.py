"""Takes the manual's screenshot.

plugins/freecad/evaluate/run picture docs/images/freecad.png
"""

import FreeCAD
import FreeCADGui
from PySide.QtCore import Qt
from PySide.QtWidgets import QDockWidget, QTreeView

from tests import driver


def main(path: str) -> None:
    window = driver.open_workbench()
    window.resizeDocks([window.findChild(QDockWidget, "Model")], [330], Qt.Horizontal)
    driver.ask(driver.press_tool("From Text"), "flange 100 diameter, 10 thick, hub 40 diameter 15 tall, 20 bore")
    driver.press("Ok")
    FreeCADGui.Selection.addSelection(FreeCAD.ActiveDocument.Dimensions)
    window.findChild(QTreeView, "propertyEditorData").setColumnWidth(0, 220)
    driver.ask(driver.press_tool("Edit With Text"), "add six M8 holes on a 75 bolt circle")
    driver.screenshot(path)
