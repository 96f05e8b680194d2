"""Takes the manual's screenshot.

plugins/freecad/evaluate/run picture docs/images/freecad.png
"""

import FreeCAD
import FreeCADGui
from PySide import QtWidgets
from PySide.QtGui import QImage

from tests import driver


def main(path: str) -> None:
    window = driver.open_workbench()
    driver.ask(driver.press_tool("From Text"), "flange 100 diameter, 10 thick, hub 40 diameter 15 tall, 20 bore")
    driver.press("Ok")
    FreeCADGui.Selection.addSelection(FreeCAD.ActiveDocument.Dimensions)
    for tree in window.findChildren(QtWidgets.QTreeWidget):
        tree.expandToDepth(1)
    driver.ask(driver.press_tool("Edit With Text"), "add six M8 holes on a 75 bolt circle")
    driver.screenshot(path)
    QImage(path).convertToFormat(QImage.Format_Indexed8).save(path)
