"""Works FreeCAD's window as a user does, by keys and clicks."""

import time

import FreeCADGui
from PySide import QtWidgets
from PySide.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest


def pause(seconds=0.05):
    """Unlike QTest.qWait, an event loop lets Python's other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait_for(condition, tick=0.02):
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window never got there")
        pause(tick)


def open_workbench():
    window = FreeCADGui.getMainWindow()
    window.setGeometry(0, 0, 1280, 800)
    FreeCADGui.activateWorkbench("BilletWorkbench")
    pause(0.3)
    return window


def click(widget):
    QTest.mouseClick(widget, Qt.LeftButton)
    pause()


def press_tool(text):
    toolbar = FreeCADGui.getMainWindow().findChild(QtWidgets.QToolBar, "Billet")
    (action,) = (action for action in toolbar.actions() if action.text() == text)
    wait_for(action.isEnabled)
    click(toolbar.widgetForAction(action))
    wait_for(lambda: form() or not FreeCADGui.Control.activeDialog())
    return form()


def form():
    forms = FreeCADGui.getMainWindow().findChildren(QtWidgets.QWidget, "BilletForm")
    return next((form for form in forms if form.isVisible()), None)


def type_into(widget, text):
    widget.setFocus()
    QTest.keyClick(widget, Qt.Key_A, Qt.ControlModifier)
    QTest.keyClicks(widget, text)


def ask(form, words):
    type_into(form.words, words)
    QTest.keyClick(form.words, Qt.Key_Return)
    settle(form)


def settle(form):
    wait_for(lambda: form.preview.isVisible() and (form.choices.count() or form.warning.isVisible()))


def pick(form, index):
    middle = form.choices.visualItemRect(form.choices.item(index)).center()
    QTest.mouseClick(form.choices.viewport(), Qt.LeftButton, pos=middle)
    pause()


def press(name):
    """Ok or Cancel."""
    boxes = FreeCADGui.getMainWindow().findChildren(QtWidgets.QDialogButtonBox)
    (box,) = (box for box in boxes if box.isVisible())
    click(box.button(getattr(QtWidgets.QDialogButtonBox, name)))


def screenshot(path):
    pause(0.5)
    FreeCADGui.getMainWindow().screen().grabWindow(0).save(str(path))
