"""Billet for scripts and macros, with or without the GUI.

Each function that changes a document does so as one undo step, or raises BilletError and changes nothing. A target is
a number in mm² or mm³, a Quantity, or text such as "12 cm^3". Of `count` candidates, the one at index `choice` is
built. The same `seed` gives the same candidates. Without a document, the active one is used, or else a new one.
"""

from __future__ import annotations

import json
import os
from typing import Any

import FreeCAD

from . import jobs, library
from . import part as parts
from .body.read import read_body
from .errors import BilletError, Cancelled
from .jobs import Candidate, Job
from .library import Report, Solid

__all__ = [
    "BilletError",
    "Cancelled",
    "Job",
    "Report",
    "edit",
    "export_part",
    "generate",
    "import_part",
    "report",
    "text",
]


def generate(
    area: Any = None, volume: Any = None, document: Any = None, *, count: int = 1, choice: int = 0, seed: int = 0
) -> Any:
    """A new Body with the given surface area, volume or both."""
    return _build(Job("generate", None, *_targets(area, volume), count, seed), choice, document)


def text(
    request: str,
    document: Any = None,
    *,
    area: Any = None,
    volume: Any = None,
    count: int = 1,
    choice: int = 0,
    seed: int = 0,
) -> Any:
    """A new Body that follows a description."""
    return _build(Job("text", request, *_targets(area, volume), count, seed), choice, document)


def edit(
    body: Any,
    request: str,
    *,
    at: Any = None,
    area: Any = None,
    volume: Any = None,
    count: int = 1,
    choice: int = 0,
    seed: int = 0,
) -> Any:
    """Changes a Body in place, and returns it.

    `at` tells what "this" means: the name of a face or an edge of the Body, or a point in the Body's coordinates.
    """
    point = jobs.point_on(jobs.checked_body(body), at) if isinstance(at, str) else at and tuple(at)
    return _build(Job("edit", request, *_targets(area, volume), count, seed, body, point), choice, None)


def import_part(path: str | os.PathLike[str], document: Any = None) -> Any:
    """A new Body from a file in any format that Billet reads."""
    solid = Solid.load(path)
    return jobs.place(Candidate(solid, solid.measure()), document, "Billet: import part")


def export_part(body: Any, path: str | os.PathLike[str]) -> None:
    """Saves a Body, in its own coordinates, in the format that the extension names."""
    reading = read_body(jobs.checked_body(body))
    if reading.unread:
        raise BilletError(f"{body.Label} was not exported, since the file would lack a feature. {reading.unread[0]}")
    Solid.from_json(parts.to_json(reading.part)).save(path)


def report(body: Any) -> Report | None:
    """What Billet said when it last made or changed a Body."""
    if not hasattr(body, jobs.REPORT):
        return None
    kept = json.loads(getattr(body, jobs.REPORT))
    return Report(
        kept["area_mm2"], kept["volume_mm3"], *(tuple(kept[key]) for key in ("understood", "assumed", "unmet"))
    )


def _build(job: Job, choice: int, document: Any) -> Any:
    candidates = job.run()
    if not 0 <= choice < len(candidates):
        raise BilletError(f"there is no choice {choice}: the choices run from 0 to {len(candidates) - 1}")
    body = job.accept(candidates[choice], document)
    for sentence in candidates[choice].report.unmet:
        FreeCAD.Console.PrintWarning(f"Billet: not met: {sentence}\n")
    return body


def _targets(area: Any, volume: Any) -> tuple[float | None, float | None]:
    return _in_millimetres(area, "area"), _in_millimetres(volume, "volume")


def _in_millimetres(target: Any, kind: str) -> float | None:
    if isinstance(target, str):
        return library.parse_quantity(target, kind)
    if isinstance(target, FreeCAD.Units.Quantity) and target.Unit.Type not in ("", kind.capitalize()):
        raise BilletError(f"{target} is no {kind}")
    return None if target is None else float(target)
