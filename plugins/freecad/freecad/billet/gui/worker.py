"""Runs a job off the GUI thread."""

from __future__ import annotations

import threading
from typing import NamedTuple

from PySide.QtCore import QObject, Signal

from ..jobs import Candidate, Job
from .preview import Surface


class Choice(NamedTuple):
    candidate: Candidate
    # A PNG file.
    thumbnail: bytes
    surface: Surface


class Worker(QObject):
    """Its signals reach the GUI thread through the event loop."""

    # Each gives the worker itself, and then a fraction, a list of choices or an exception.
    progressed = Signal(object, float)
    finished = Signal(object, object)
    failed = Signal(object, object)

    def __init__(self, job: Job, thumbnail: tuple[int, int]) -> None:
        super().__init__()
        self.job = job
        self._thumbnail = thumbnail
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._work, name="Billet", daemon=True).start()

    def stop(self) -> None:
        """Returns at once. A signal already on its way may still arrive."""
        self._stopped.set()

    def _work(self) -> None:
        try:
            choices = [
                Choice(candidate, candidate.solid.picture(*self._thumbnail), Surface.of(candidate.solid))
                for candidate in self.job.run(self._heard)
                if not self._stopped.is_set()
            ]
        except Exception as error:  # noqa: BLE001 (the panel shows it, and would else wait for ever)
            self.failed.emit(self, error)
        else:
            self.finished.emit(self, choices)

    def _heard(self, fraction: float) -> bool:
        self.progressed.emit(self, fraction)
        return not self._stopped.is_set()
