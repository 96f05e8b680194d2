"""The task panel's widgets."""

from __future__ import annotations

from html import escape
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtWidgets as Widgets
from PySide.QtCore import QSize, Qt, Signal
from PySide.QtGui import QIcon, QKeyEvent, QPainter, QPixmap

from ..library import Report
from .host import sentence, tr
from .worker import Choice

# Four fit across the task view at its usual width.
THUMBNAIL = QSize(72, 72)
_TITLES = {"text": "Part From Text", "generate": "Part From Targets", "edit": "Edit With Text"}
_ICONS = {"text": "text", "generate": "targets", "edit": "edit"}
_EXAMPLES = {
    "text": "Describe a part and press Enter, as in:\n80x50x6 plate, four M5 holes 10 from the corners",
    "edit": "Say what to change and press Enter, as in:\nmake it 8 thick, and open the holes up to 6.5",
}


class Words(Widgets.QPlainTextEdit):
    """Enter asks for a preview, and Shift+Enter starts a new line."""

    entered = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key_Return, Qt.Key_Enter) and not event.modifiers() & Qt.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class Target:
    """An area or a volume in the user's own units, which counts only while it is ticked."""

    def __init__(self, label: str, unit: str, value: float, is_wanted: bool) -> None:
        self.tick = Widgets.QCheckBox(label, checked=is_wanted)
        self.field = FreeCADGui.UiLoader().createWidget("Gui::QuantitySpinBox")
        for name, setting in (("unit", unit), ("minimum", 0.0), ("rawValue", value), ("keyboardTracking", False)):
            self.field.setProperty(name, setting)
        self.field.setEnabled(is_wanted)
        self.tick.toggled.connect(self.field.setEnabled)

    def value(self) -> float | None:
        return self.field.property("rawValue") if self.tick.isChecked() else None


class Form(Widgets.QWidget):
    def __init__(self, kind: str, area: float, volume: float) -> None:
        super().__init__(objectName="BilletForm", windowTitle=tr(_TITLES[kind]))
        self.setWindowIcon(FreeCADGui.getIcon(f"billet-{_ICONS[kind]}.svg"))
        self.subject = _label()
        self.words = Words(placeholderText=tr(_EXAMPLES.get(kind, "")), tabChangesFocus=True)
        self.words.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + 14)
        self.area = Target(tr("Surface area"), "mm^2", area, kind == "generate")
        self.volume = Target(tr("Volume"), "mm^3", volume, kind == "generate")
        self.targets = Widgets.QCheckBox(tr("Also meet a target area or volume"), toggled=self._show_targets)
        self.preview = Widgets.QPushButton(tr("Preview"), autoDefault=False)
        self.others = Widgets.QPushButton(tr("Show Others"), autoDefault=False, enabled=False)
        self.others.setToolTip(tr("Different parts for the same request"))
        self.progress = Widgets.QProgressBar(textVisible=False)
        self.stop = Widgets.QPushButton(tr("Stop"), autoDefault=False)
        self.choices = Widgets.QListWidget(iconSize=THUMBNAIL, gridSize=THUMBNAIL + QSize(8, 8))
        self.choices.setViewMode(Widgets.QListView.IconMode)
        self.choices.setMovement(Widgets.QListView.Static)
        self.choices.setResizeMode(Widgets.QListView.Adjust)
        self.warning, self.report = _label(), _label()
        self._alert = Widgets.QFrame(frameShape=Widgets.QFrame.StyledPanel)
        self._sign = self.style().standardIcon(Widgets.QStyle.SP_MessageBoxWarning)
        alert = Widgets.QHBoxLayout(self._alert)
        alert.addWidget(Widgets.QLabel(pixmap=self._sign.pixmap(24)), 0, Qt.AlignTop)
        alert.addWidget(self.warning, 1)

        grid = Widgets.QGridLayout(self)
        rows = [
            [self.subject],
            [self.words],
            [self.targets],
            [self.area.tick, self.area.field],
            [self.volume.tick, self.volume.field],
            [self.preview, self.others],
            [self.progress, self.stop],
            [self.choices],
            [self._alert],
            [self.report],
        ]
        for row, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column, 1, 2 // len(widgets))
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.subject.setVisible(kind == "edit")
        for widget in (self.words, self.targets):
            widget.setVisible(kind != "generate")
        self._show_targets(kind == "generate")
        self.show_busy(False)
        self.show_choices([])

    def _show_targets(self, is_shown: bool) -> None:
        for target in (self.area, self.volume):
            target.tick.setVisible(is_shown)
            target.field.setVisible(is_shown)
        self.volume.tick.setChecked(is_shown)
        if not is_shown:
            self.area.tick.setChecked(False)

    def show_busy(self, is_busy: bool) -> None:
        self.progress.setValue(0)
        for widget in (self.progress, self.stop):
            widget.setVisible(is_busy)
        for widget in (self.preview, self.others):
            widget.setVisible(not is_busy)

    def show_choices(self, choices: list[Choice]) -> None:
        self.choices.clear()
        self.report.clear()
        self.show_warning("", [])
        for choice in choices:
            picture = QPixmap()
            picture.loadFromData(choice.thumbnail)
            if not choice.candidate.report.met:
                _stamp(picture, self._sign)
            item = Widgets.QListWidgetItem(QIcon(picture), "", self.choices)
            item.setSizeHint(THUMBNAIL + QSize(6, 6))
        cell = self.choices.gridSize()
        columns = max(1, (self.width() - 30) // cell.width())
        self.choices.setFixedHeight(cell.height() * min(-(-len(choices) // columns), 2) + 8)
        self.choices.setVisible(len(choices) > 1)
        self.others.setEnabled(bool(choices))

    def show_report(self, report: Report) -> None:
        area = FreeCAD.Units.Quantity(report.area_mm2, FreeCAD.Units.Area).UserString
        volume = FreeCAD.Units.Quantity(report.volume_mm3, FreeCAD.Units.Volume).UserString
        figures = f"<b>{tr('Area')}</b> {_raised(area)} &nbsp; <b>{tr('Volume')}</b> {_raised(volume)}"
        lists = _listed(tr("Understood"), report.understood) + _listed(tr("Assumed"), report.assumed)
        self.report.setText(f"<p>{figures}</p>{lists}")
        self.show_warning(tr("Not met"), report.unmet)

    def show_warning(self, heading: str, sentences: Any) -> None:
        self.warning.setText(_listed(heading, sentences))
        self._alert.setVisible(bool(sentences))


def _label() -> Widgets.QLabel:
    return Widgets.QLabel(wordWrap=True, textFormat=Qt.RichText, textInteractionFlags=Qt.TextSelectableByMouse)


def _listed(heading: str, sentences: Any) -> str:
    lines = "".join(f"<br>{'• ' if len(sentences) > 1 else ''}{escape(sentence(line))}" for line in sentences)
    return f"<p><b>{heading}</b>{lines}</p>" if sentences else ""


def _raised(quantity: str) -> str:
    return escape(quantity).replace("^2", "²").replace("^3", "³").replace(" ", "&nbsp;")


def _stamp(picture: QPixmap, sign: QIcon) -> None:
    with QPainter(picture) as painter:
        sign.paint(painter, 0, 0, picture.height() // 4, picture.height() // 4)
