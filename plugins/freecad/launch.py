"""FreeCAD runs this for harness.sh. It calls a module's `main`, and ends the process with a true exit status.

FreeCAD's own standard output is full of progress bars, so ours goes to descriptor 3.
"""

import faulthandler
import importlib
import os
import sys
import traceback
from pathlib import Path

import FreeCAD


def launch() -> None:
    module, *arguments = os.environ["BILLET_LAUNCH"].splitlines()
    sys.stdout = sys.stderr = os.fdopen(3, "w", buffering=1)
    sys.path.insert(0, str(Path(__file__).parent))
    sys.dont_write_bytecode = True
    faulthandler.enable(sys.stderr)
    status = 1
    try:
        status = importlib.import_module(module).main(*arguments) or 0
    except BaseException:  # noqa: BLE001 (FreeCAD would swallow it, and exit with 0)
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


if FreeCAD.GuiUp:
    from PySide.QtCore import QTimer

    QTimer.singleShot(0, launch)
else:
    launch()
