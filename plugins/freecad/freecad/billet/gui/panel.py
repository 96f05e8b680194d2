"""The task panel: ask, choose among previews, and accept. The document changes only on OK."""

from __future__ import annotations

from dataclasses import replace
from html import escape
from typing import Any

import FreeCAD
import FreeCADGui
from PySide.QtCore import SIGNAL, QObject, QTimer

from .. import jobs, preferences
from ..body.read import read_body
from ..errors import BilletError
from ..jobs import Job
from . import host
from .form import THUMBNAIL, Form
from .host import tr
from .preview import Preview
from .worker import Choice, Worker


class Panel(QObject):
    """Opens itself. `kind` is "text", "generate" or "edit"."""

    def __init__(self, kind: str, body: Any = None) -> None:
        super().__init__()
        self._kind, self._body = kind, body
        unread = read_body(body).unread if body else []
        self._own_document = None if FreeCAD.ActiveDocument else FreeCAD.newDocument()
        self._document = body.Document if body else FreeCAD.ActiveDocument
        self._preview = Preview(self._document, body)
        self._worker: Worker | None = None
        self._job: Job | None = None
        self._choices: list[Choice] = []
        self._accept_when_done = False
        self._element: str | None = None

        form = self.form = Form(kind, *((body.Shape.Area, body.Shape.Volume) if body else (6000.0, 12000.0)))
        form.words.entered.connect(self._start)
        form.preview.clicked.connect(lambda: self._start())
        form.others.clicked.connect(lambda: self._start(self._job.seed + 1 if self._job else 0))
        form.stop.clicked.connect(self._stop)
        form.choices.currentRowChanged.connect(self._choose)
        # Targets preview by themselves, once they have stopped changing.
        self._pause = QTimer(self, singleShot=True, interval=300, timeout=self._start)
        if kind == "generate":
            for target in (form.area, form.volume):
                target.tick.toggled.connect(lambda: self._pause.start())
                QObject.connect(target.field, SIGNAL("valueChanged(double)"), lambda _: self._pause.start())
            self._pause.start()
        if body:
            form.show_warning(tr("Kept as it is, and left out of the preview"), unread)
            # Brings the Body back in place of its preview, so that its faces can be clicked.
            form.words.textChanged.connect(lambda: self._job and self._offer(None, []))
            self.addSelection()
            FreeCADGui.Selection.addObserver(self)

        dialog = FreeCADGui.Control.showDialog(self)
        dialog.setDocumentName(self._document.Name)
        dialog.setAutoCloseOnDeletedDocument(True)
        QTimer.singleShot(0, form.words, form.words.setFocus)

    def accept(self) -> bool:
        """Builds the chosen preview. If the request has changed since, it is run first."""
        job = self._job
        for target in (self.form.area, self.form.volume):
            # Takes in a figure that is still being typed.
            target.field.clearFocus()
        try:
            if job is None or self._worker or replace(job, seed=0) != self._read_job():
                self._start()
                self._accept_when_done = self._worker is not None
                return False
            index = self.form.choices.currentRow()
            self._preview.clear()
            body = job.accept(self._choices[index].candidate, self._document)
        except (BilletError, ReferenceError) as error:
            self._failed_with(error)
            return False
        host.record(_call(job, index))
        if not self._body:
            host.show_off(body)
        self._close()
        FreeCADGui.Control.closeDialog()
        return True

    def reject(self) -> bool:
        self._close()
        FreeCADGui.Control.closeDialog()
        if self._own_document and not self._own_document.Objects:
            FreeCAD.closeDocument(self._own_document.Name)
        return True

    def autoClosedOnDeletedDocument(self) -> None:
        self._close()

    def addSelection(self, *_: Any) -> None:
        # Clearing the selection, as any click on the preview does, must not change what "this" means.
        element = self._element = host.chosen_element(self._body) or self._element
        hint = tr("“This” means {}.") if element else tr("To say “this hole”, first click its face or edge.")
        self.form.subject.setText(f"<b>{escape(self._body.Label)}</b><br>{hint.format(element)}")

    def _read_job(self, seed: int = 0) -> Job:
        form, body = self.form, self._body
        words = None if self._kind == "generate" else form.words.toPlainText().strip()
        at = jobs.point_on(body, self._element) if self._element else None
        return Job(self._kind, words, form.area.value(), form.volume.value(), preferences.candidates(), seed, body, at)

    def _start(self, seed: int = 0) -> None:
        self._stop()
        try:
            job = self._read_job(seed)
        except (BilletError, ReferenceError) as error:
            self._failed_with(error)
            return
        self._pause.stop()
        size = THUMBNAIL * self.form.devicePixelRatioF()
        worker = self._worker = Worker(job, (size.width(), size.height()))
        worker.progressed.connect(self._progressed)
        worker.finished.connect(self._finished)
        worker.failed.connect(self._failed)
        self.form.show_busy(True)
        worker.start()

    def _stop(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker, self._accept_when_done = None, False
        self.form.show_busy(False)

    def _progressed(self, worker: Worker, fraction: float) -> None:
        if worker is self._worker:
            self.form.progress.setValue(round(100 * fraction))

    def _finished(self, worker: Worker, choices: list[Choice]) -> None:
        if worker is self._worker:
            # What was not met has to be seen before it can be accepted.
            accepts = self._accept_when_done and choices[0].candidate.report.met
            self._stop()
            self._offer(worker.job, choices)
            self.form.choices.setCurrentRow(0)
            if accepts:
                self.accept()

    def _failed(self, worker: Worker, error: Exception) -> None:
        if worker is self._worker:
            self._stop()
            self._offer(None, [])
            self._failed_with(error)

    def _failed_with(self, error: Exception) -> None:
        self.form.show_warning(tr("Nothing was changed") if self._body else tr("No part was made"), [str(error)])

    def _offer(self, job: Job | None, choices: list[Choice]) -> None:
        self._job, self._choices = job, choices
        self._preview.clear()
        self.form.show_choices(choices)

    def _choose(self, index: int) -> None:
        if 0 <= index < len(self._choices):
            self._preview.show(self._choices[index].surface)
            self.form.show_report(self._choices[index].candidate.report)

    def _close(self) -> None:
        self._pause.stop()
        self._stop()
        self._preview.clear()
        if self._body:
            FreeCADGui.Selection.removeObserver(self)


def _call(job: Job, choice: int) -> str:
    """The call of the API that builds the same Body."""
    subjects = [host.reference(job.body)] if job.body else []
    words = [] if job.words is None else [repr(job.words)]
    options = {
        "at": job.at,
        "area": job.area,
        "volume": job.volume,
        "count": job.count,
        "choice": choice,
        "seed": job.seed,
    }
    return (
        f"{job.kind}({', '.join(subjects + words + [f'{key}={value!r}' for key, value in options.items() if value])})"
    )
