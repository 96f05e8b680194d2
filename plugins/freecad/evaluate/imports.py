"""Imports a sample of real parts, and holds each Body against the volume that its own CAD system gave.

plugins/freecad/evaluate/run imports FILE.jsonl.gz [SAMPLE]
"""

import gzip
import json
import math
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import FreeCAD
from freecad.billet import api


def verdict(row: dict, path: Path) -> tuple[str, str]:
    path.write_text(json.dumps(row["cad"]))
    document = FreeCAD.newDocument()
    try:
        body = api.import_part(path, document)
        if not (body.Shape.isValid() and math.isclose(body.Shape.Volume, row["volume_mm3"], rel_tol=1e-3)):
            return "wrong solid", f"{body.Shape.Volume} mm³ for {row['volume_mm3']}"
        for sketch in document.findObjects("Sketcher::SketchObject"):
            if sketch.solve() != 0 or not sketch.FullyConstrained or sketch.PartiallyRedundantConstraints:
                return "not fully constrained", sketch.Label
        return "right", ""
    except api.BilletError as error:
        return "refused" if not document.Objects else "refused untidily", str(error)
    finally:
        FreeCAD.closeDocument(document.Name)


def main(data: str, sample: str = "300") -> None:
    with gzip.open(data, "rt") as file:
        lines = file.readlines()
    rows = map(json.loads, random.Random(0).sample(lines, min(int(sample), len(lines))))
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for row in rows:
            kind, why = verdict(row, Path(folder, "part.json"))
            tally[kind] += 1
            if why:
                print(f"{row['id']}: {kind}: {why}", flush=True)
    print(json.dumps({"parts": tally.total(), **tally, "cpu_seconds": round(time.process_time())}))
