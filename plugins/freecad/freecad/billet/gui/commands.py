"""The workbench's commands."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import FreeCAD
import FreeCADGui
from PySide.QtWidgets import QFileDialog

from .. import api
from ..errors import BilletError
from . import host
from .host import tr
from .panel import Panel
from .preview import frame

_WRITTEN = {
    "Billet part (*.json)": "json",
    "STL mesh (*.stl)": "stl",
    "3MF mesh (*.3mf)": "3mf",
    "DXF drawing (*.dxf)": "dxf",
    "Picture (*.png)": "png",
}


@dataclass(frozen=True)
class _Command:
    text: str
    tip: str
    icon: str
    action: Callable[[], object]

    def GetResources(self) -> dict[str, str]:
        return {"MenuText": tr(self.text), "ToolTip": tr(self.tip), "Pixmap": f"billet-{self.icon}.svg"}

    def IsActive(self) -> bool:
        return not FreeCADGui.Control.activeDialog()

    def Activated(self) -> None:
        try:
            self.action()
        except BilletError as error:
            host.complain(str(error))


def _body() -> object:
    if body := host.chosen_body():
        return body
    raise BilletError(tr("First select a Body, or one of its faces or edges."))


def _import_part() -> None:
    kinds = tr("Billet, DeepCAD, Text2CAD or SkexGen part (*.json *.txt);;Any file (*)")
    path, _ = QFileDialog.getOpenFileName(FreeCADGui.getMainWindow(), tr("Import Part"), "", kinds)
    if path:
        body = api.import_part(path)
        host.record(f"import_part({path!r})")
        host.show_off(body)
        frame(body.Document, body.ViewObject.RootNode)


def _export_part() -> None:
    body = _body()
    dialog = QFileDialog(FreeCADGui.getMainWindow(), tr("Export Part"), "", ";;".join(_WRITTEN))
    dialog.setAcceptMode(QFileDialog.AcceptSave)
    dialog.setDefaultSuffix("json")
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_WRITTEN[kind]))
    dialog.selectFile(os.path.splitext(os.path.basename(FreeCAD.ActiveDocument.FileName))[0])
    if dialog.exec():
        (path,) = dialog.selectedFiles()
        api.export_part(body, path)
        host.record(f"export_part({host.reference(body)}, {path!r})")


_COMMANDS = {
    "Billet_FromText": _Command("From Text", "Makes a Body from a description", "text", lambda: Panel("text")),
    "Billet_FromTargets": _Command(
        "From Targets", "Makes a Body that has a given surface area and volume", "targets", lambda: Panel("generate")
    ),
    "Billet_EditWithText": _Command(
        "Edit With Text", "Changes the selected Body as a sentence says", "edit", lambda: Panel("edit", _body())
    ),
    "Billet_ImportPart": _Command("Import Part…", "Makes an editable Body from a part file", "import", _import_part),
    "Billet_ExportPart": _Command("Export Part…", "Saves the selected Body as a part file", "export", _export_part),
}


@cache
def register() -> list[str]:
    for name, command in _COMMANDS.items():
        FreeCADGui.addCommand(name, command)
    return list(_COMMANDS)


def open_for_selection() -> None:
    """What the macro does."""
    register()
    is_edit = FreeCADGui.Selection.getSelection() and host.chosen_body()
    FreeCADGui.runCommand("Billet_EditWithText" if is_edit else "Billet_FromText")
