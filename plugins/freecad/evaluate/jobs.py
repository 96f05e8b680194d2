"""One job through the add-on's bindings, for benches/run. It prints the milliseconds of each run."""

import time
from functools import cache
from itertools import cycle
from pathlib import Path

from freecad.billet.library import Engine, Solid


def main(job: str, requests: str, path: str, count: str, runs: str) -> None:
    engine, part = cache(lambda: Engine("auto", "")), Solid.load(path)
    for seed, line in zip(range(int(runs)), cycle(Path(requests).read_text().splitlines())):
        start = time.perf_counter()
        if job == "measure":
            part.measure()
        elif job == "mesh":
            part.mesh()
        elif job == "convert":
            Solid.load(path).save("out.json")
        else:
            area, volume = map(float, line.split()) if job == "generate" else (None, None)
            engine().run(
                job,
                words=None if job == "generate" else line,
                area=area,
                volume=volume,
                part=part if job == "edit" else None,
                selection=None,
                count=int(count),
                seed=seed,
                progress=lambda _: True,
            )
        print(1e3 * (time.perf_counter() - start))
