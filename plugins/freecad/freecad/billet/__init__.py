"""Billet's FreeCAD add-on. FreeCAD imports this file at every start, so it does nothing: see `api`."""
