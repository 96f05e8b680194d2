"""The settings of Edit > Preferences > Billet. Their names are those in resources/preferences.ui."""

from typing import Any

import FreeCAD

from .library import DEVICES


def _group() -> Any:
    return FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Mod/Billet")


def device() -> str:
    return dict(enumerate(DEVICES)).get(_group().GetInt("Device"), "auto")


def model_folder() -> str:
    """Empty for the built-in models."""
    return _group().GetString("ModelFolder").strip()


def candidates() -> int:
    return _group().GetInt("Candidates", 4)
