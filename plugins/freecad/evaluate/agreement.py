"""Holds FreeCAD's solids against Billet's figures: as generated, as edited, and with each named dimension changed.

plugins/freecad/evaluate/run agreement [GENERATED_PARTS]
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import FreeCAD
from freecad.billet import api, drivers
from freecad.billet.jobs import Candidate, Job

REQUESTS = [
    "80x50x6 plate, corners R5, four M5 holes 10 in from the corners",
    "flange 100 diameter, 10 thick, with a hub 40 diameter 15 tall, 20 bore and six 8 mm holes on a 75 bolt circle",
    "L bracket with legs 50 and 40, 4 thick, 30 long, one 6 mm hole in each leg",
    "open box 70 x 40 x 25 with 2 mm walls",
    "hexagon 17 across flats, 8 thick, with a 9 mm hole",
    "link with round ends, 60 between centres, 20 wide, 4 thick, with an 8 mm hole at each end",
    "pulley blank 60 diameter, 15 thick, 12 bore with a 4 mm keyway",
    "block 60x40x20 with a 30x20 pocket 8 deep and two 5 mm holes counterbored 9 by 4, 46 apart",
    "U channel 40 wide, 20 high, 3 wall, 100 long",
    "a round flange with a raised hub and bolt holes",
]
EDITS = [
    "make it 20% thicker",
    "make all the holes 0.5 mm larger in diameter",
    "scale it by 1.5",
    "remove the holes",
    "round the corners with a radius of 1 mm",
    "add a boss 4 mm in diameter and 3 mm tall on top",
    "make it 10 mm longer",
]


class Tally:
    def __init__(self) -> None:
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.worst: dict[str, float] = defaultdict(float)

    def compare(self, kind: str, what: str, body: Any, report: api.Report) -> None:
        shape = body.Shape
        error = max(abs(shape.Area / report.area_mm2 - 1), abs(shape.Volume / report.volume_mm3 - 1))
        is_sound = all(getattr(each, "FullyConstrained", True) and each.isValid() for each in body.Document.Objects)
        self.worst[kind] = max(self.worst[kind], error)
        self.count(kind, "agree" if error < 1e-3 and is_sound else "disagree", f"{what}: off by {error:.2g}")

    def count(self, kind: str, verdict: str, why: str) -> None:
        self.counts[kind][verdict] += 1
        if verdict != "agree":
            print(f"{kind}: {verdict}: {why}", flush=True)


def jobs(generated: int) -> Iterator[Job]:
    dice = random.Random(0)
    for seed in range(generated):
        volume = 10 ** dice.uniform(3, 5.5)
        yield Job("generate", area=dice.uniform(7, 16) * volume ** (2 / 3), volume=volume, seed=seed)
    yield from (Job("text", words) for words in REQUESTS)


def build(job: Job, what: str, document: Any, tally: Tally) -> Any:
    """Builds a job's part and tries its dimensions. Returns the Body, or None."""
    try:
        (candidate,) = job.run()
    except api.BilletError:
        tally.counts[job.kind]["no part from the engine"] += 1
        return None
    try:
        body = job.accept(candidate, document)
    except api.BilletError as error:
        tally.count(job.kind, "not built", f"{what}: {error}")
        return None
    tally.compare(job.kind, what, body, candidate.report)
    drive(body, candidate, what, tally)
    return body


def drive(body: Any, candidate: Candidate, what: str, tally: Tally) -> None:
    varset = drivers.find_varset(body)
    for index, (name, value) in enumerate(drivers.recorded(body).dimensions.items()):
        changed = value * (1.15, 0.8)[index % 2]
        try:
            report = candidate.solid.with_dimensions({name: changed}).measure()
        except api.BilletError:
            continue
        setattr(varset, name, changed)
        body.Document.recompute()
        tally.compare("dimension", f"{what}: {name} = {changed:g}", body, report)
        setattr(varset, name, value)
    body.Document.recompute()


def main(generated: str = "30") -> None:
    tally = Tally()
    for index, job in enumerate(jobs(int(generated))):
        document, what = FreeCAD.newDocument(), job.words or f"seed {job.seed}"
        if body := build(job, what, document, tally):
            for words in (EDITS[index % len(EDITS)], EDITS[(3 * index + 1) % len(EDITS)]):
                build(Job("edit", words, body=body), f"{what}, then {words}", document, tally)
        FreeCAD.closeDocument(document.Name)
    for kind, counts in tally.counts.items():
        print(json.dumps({"kind": kind, **counts, "worst_error": float(f"{tally.worst[kind]:.2g}")}))
