"""Times the real window. It needs a quiet machine.

plugins/freecad/evaluate/run timings
"""

import importlib
import json
import statistics
import sys
import time
from itertools import pairwise
from typing import Any

import FreeCAD
import FreeCADGui
from PySide.QtCore import QTimer

from tests import driver

ROUNDS = 7
COMMANDS = {
    "From Targets": None,
    "From Text": "80x50x6 plate, four M5 holes 10 in from the corners",
    "Edit With Text": "make it 8 thick and the holes 6.5",
}


def start_up() -> float:
    """The time that FreeCAD spends in the add-on as it starts."""
    FreeCADGui.removeWorkbench("BilletWorkbench")
    for name in [name for name in sys.modules if name.startswith("freecad.billet")]:
        del sys.modules[name]
    start = time.perf_counter()
    importlib.import_module("freecad.billet.init_gui")
    return time.perf_counter() - start


def preview(form: Any, button: Any) -> tuple[float, float, float]:
    """The time from click to drawn preview, the event loop's longest wait until then, and the time to draw it."""
    ticks = [time.perf_counter()]

    def tick() -> None:
        if not form.preview.isVisible():
            ticks.append(time.perf_counter())

    clock = QTimer(interval=5, timeout=tick)
    clock.start()
    button.click()
    driver.wait_for(form.preview.isVisible, tick=0.005)
    FreeCADGui.updateGui()
    drawn = time.perf_counter()
    clock.stop()
    if not form.choices.count():
        raise RuntimeError(form.warning.text())
    stall = max((later - earlier for earlier, later in pairwise(ticks)), default=0.0)
    return drawn - ticks[0], stall, drawn - ticks[-1]


def main() -> None:
    print(json.dumps({"start_up_s": round(start_up(), 4)}))
    driver.open_workbench()
    FreeCAD.newDocument()
    for command, words in COMMANDS.items():
        form = driver.press_tool(command)
        if words:
            form.words.setPlainText(words)
            driver.pause(0.5)
        # The first preview loads the network.
        first, *rest = (preview(form, form.others if turn else form.preview) for turn in range(ROUNDS + 1))
        start = time.perf_counter()
        driver.press("Ok")
        figures = {
            "first_preview_s": first[0],
            "first_stall_s": first[1],
            "median_preview_s": statistics.median(took for took, _, _ in rest),
            "longest_stall_s": max(stall for _, stall, _ in rest),
            "longest_drawing_s": max(drawing for _, _, drawing in rest),
            "ok_s": time.perf_counter() - start,
        }
        print(json.dumps({"command": command} | {key: round(value, 3) for key, value in figures.items()}))
