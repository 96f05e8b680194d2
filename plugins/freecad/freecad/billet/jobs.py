"""A request's three stages, of which only the slow one in the middle may run off FreeCAD's main thread.

job = Job("edit", "holes to 8 mm", body=body)   # reads the document and the preferences
candidates = job.run()                          # touches neither
job.accept(candidates[0], document)             # changes the document, as one undo step
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import FreeCAD

from . import part as parts
from . import preferences
from .body import write
from .body.read import Reading, read_body
from .errors import BilletError
from .library import Engine, Point, Report, Solid

# The hidden property of a Body that holds the report of its last job, as JSON.
REPORT = "BilletReport"

_engine = lru_cache(maxsize=1)(Engine)


class Candidate(NamedTuple):
    solid: Solid
    report: Report


@dataclass(frozen=True)
class Job:
    """Lengths are in millimetres. `at` is in the Body's own coordinates."""

    kind: str
    words: str | None = None
    area: float | None = None
    volume: float | None = None
    count: int = 1
    seed: int = 0
    body: Any = None
    at: Point | None = None
    _settings: tuple[str, str] = field(init=False, repr=False)
    _before: Reading = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_settings", (preferences.device(), preferences.model_folder()))
        if self.kind == "edit":
            object.__setattr__(self, "_before", read_body(checked_body(self.body)))

    def run(self, progress: Callable[[float], bool] = lambda _: True) -> list[Candidate]:
        """The candidates, best first. `progress` hears a fraction from 0 to 1, and returns False to cancel."""
        is_edit = self.kind == "edit"
        outcomes = _engine(*self._settings).run(
            self.kind,
            words=self.words,
            area=self.area,
            volume=self.volume,
            part=Solid.from_json(parts.to_json(self._before.part)) if is_edit else None,
            selection=self.at,
            count=self.count,
            seed=self.seed,
            progress=progress,
        )
        left_out = tuple(f"{why}. It is kept, and not edited" for why in self._before.unread) if is_edit else ()
        return [Candidate(solid, replace(report, unmet=report.unmet + left_out)) for solid, report in outcomes]

    def accept(self, candidate: Candidate, document: Any = None) -> Any:
        """Builds a candidate, and returns its Body."""
        if self.kind != "edit":
            return place(candidate, document, "Billet: part from " + ("text" if self.kind == "text" else "targets"))
        if parts.to_json(read_body(self.body).part) != parts.to_json(self._before.part):
            raise BilletError(f"{self.body.Label} has changed since this preview was made: preview again")
        return apply(candidate, self.body, self._before)


def checked_body(body: Any) -> Any:
    if getattr(body, "TypeId", None) != "PartDesign::Body":
        raise BilletError(f"{getattr(body, 'Label', body)} is no PartDesign Body")
    return body


def point_on(body: Any, element: str) -> Point:
    """A point of a face, an edge or a vertex, such as "Face7", in the Body's own coordinates."""
    try:
        shape = body.Shape.getElement(element)
    except (ValueError, IndexError, FreeCAD.Base.FreeCADError):
        shape = None
    if shape is None:
        raise BilletError(f"{body.Label} has no face or edge named {element}")
    if shape.Faces:
        # The middle of the largest triangle is well away from other faces, which a centre of mass need not be.
        points, triangles = shape.copy().tessellate(0.01)
        corners = ([points[index] for index in triangle] for triangle in triangles)
        a, b, c = max(corners, key=lambda t: (t[1] - t[0]).cross(t[2] - t[0]).Length)
        point = shape.Surface.projectPoint((a + b + c) / 3)
    else:
        point = shape.discretize(3)[1] if shape.Edges else shape.Point
    return tuple(body.Placement.inverse().multVec(point))


def place(candidate: Candidate, document: Any, action: str) -> Any:
    """Builds a new Body in a document, the active one, or else a new one."""
    document = document or FreeCAD.ActiveDocument or FreeCAD.newDocument()
    with _undo_step(document, action):
        body = write.create(document, parts.from_json(candidate.solid.to_json()), candidate.report.volume_mm3)
        _keep_report(body, candidate.report)
    return body


def apply(candidate: Candidate, body: Any, before: Reading) -> Any:
    """Makes a Body become an edited copy of the part that was read from it."""
    report = candidate.report
    with _undo_step(body.Document, "Billet: edit with text"):
        notes = write.update(body, before, parts.from_json(candidate.solid.to_json()), report.volume_mm3)
        if before.unread:
            report = replace(report, area_mm2=body.Shape.Area, volume_mm3=body.Shape.Volume)
        _keep_report(body, replace(report, assumed=report.assumed + tuple(notes)))
    for note in notes:
        FreeCAD.Console.PrintWarning(f"Billet: {note}\n")
    return body


def _keep_report(body: Any, report: Report) -> None:
    if REPORT not in body.PropertiesList:
        # An output, so that setting it does not call for a recompute.
        body.addProperty("App::PropertyString", REPORT, "Billet", "", FreeCAD.PropertyType.Prop_Output, hidden=True)
    setattr(body, REPORT, json.dumps(asdict(report)))
    body.Document.recompute()


@contextmanager
def _undo_step(document: Any, name: str) -> Iterator[None]:
    """One undo step, or on any failure no change at all."""
    # Without the GUI, undo is off unless asked for.
    mode, document.UndoMode = document.UndoMode, 1
    document.openTransaction(name)
    try:
        yield
    except BaseException as cause:
        document.abortTransaction()
        document.recompute()
        if isinstance(cause, Exception) and not isinstance(cause, BilletError):
            raise BilletError(f"FreeCAD could not build the part, so nothing was changed: {cause}") from cause
        raise
    else:
        document.commitTransaction()
    finally:
        document.UndoMode = mode
