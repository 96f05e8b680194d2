"""Runs the named test modules, or tests, inside FreeCAD."""

import unittest


def main(*names):
    tests = unittest.defaultTestLoader.loadTestsFromNames(f"tests.{name}" for name in names)
    return 0 if unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful() else 1
