"""What the commands and the panel ask of FreeCAD's window."""

from __future__ import annotations

from typing import Any

import FreeCAD
import FreeCADGui
from PySide.QtCore import QPoint, Qt
from PySide.QtWidgets import QMessageBox, QWidget


def tr(text: str) -> str:
    return FreeCAD.Qt.translate("Billet", text)


def record(call: str) -> None:
    """Adds a call of the API to the Python console, and to a macro if one is being recorded."""
    FreeCADGui.doCommandSkip("from freecad.billet import api")
    FreeCADGui.doCommandSkip(f"api.{call}")


def reference(body: Any) -> str:
    return f"App.ActiveDocument.getObject({body.Name!r})"


def complain(message: str) -> None:
    box = QMessageBox(QMessageBox.Warning, "Billet", sentence(message), parent=FreeCADGui.getMainWindow())
    box.setTextFormat(Qt.PlainText)
    box.setAttribute(Qt.WA_DeleteOnClose)
    box.open()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def view_of(document: Any) -> Any:
    """The document's 3D view, even while a spreadsheet or a drawing is in front. None if all are closed."""
    gui = FreeCADGui.getDocument(document.Name)
    views = gui.mdiViewsOfType("Gui::View3DInventor")
    return gui.ActiveView if hasattr(gui.ActiveView, "getSceneGraph") else next(iter(views), None)


def covered_share() -> float:
    """How much of the 3D view's width the task panel hides on the right, where by default it lies over the view."""
    window = FreeCADGui.getMainWindow()
    area, form = window.centralWidget(), window.findChild(QWidget, "BilletForm")
    left = area.mapFromGlobal(form.mapToGlobal(QPoint())).x() / area.width() if form else 1
    return 1 - left if 0.5 < left < 1 else 0


def chosen_body() -> Any:
    """The Body that is selected in whole or part, or else the active one, or else the only one."""
    document = FreeCAD.ActiveDocument
    if document is None:
        return None
    for selected in FreeCADGui.Selection.getSelection():
        if body := _body_of(selected):
            return body
    view = view_of(document)
    bodies = [body for body in document.findObjects("PartDesign::Body") if not _is_tool(body)]
    return (view and view.getActiveObject("pdbody")) or (bodies[0] if len(bodies) == 1 else None)


def chosen_element(body: Any) -> str | None:
    """The name of the Body's selected face or edge."""
    for selected in FreeCADGui.Selection.getSelectionEx():
        if selected.Object in (body, body.Tip) and selected.SubElementNames:
            return selected.SubElementNames[-1]
    return None


def show_off(body: Any) -> None:
    """Makes a new Body the active one, as Part Design does, and opens it in the tree."""
    if view := view_of(body.Document):
        view.setActiveObject("pdbody", body)


def _is_tool(body: Any) -> bool:
    return any(user.TypeId == "PartDesign::Boolean" for user in body.InList)


def _body_of(selected: Any) -> Any:
    found = selected if selected.TypeId == "PartDesign::Body" else selected.getParentGeoFeatureGroup()
    return found if found is not None and found.TypeId == "PartDesign::Body" else None
