<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<package format="1" xmlns="https://wiki.freecad.org/Package_Metadata">
  <name>Billet</name>
  <description>Makes editable Bodies from a description or from a target area and volume, and edits Bodies from text. It runs on your own machine and uses no network.</description>
  <version>0.1.0</version>
  <date>2027-01-04</date>
  <maintainer>Billet's maintainers</maintainer>
  <license file="LICENSE">Apache-2.0</license>
  <icon>freecad/billet/resources/preferences-billet.svg</icon>
  <freecadmin>1.1.0</freecadmin>
  <pythonmin>3.10</pythonmin>
  <depend type="internal">partdesign</depend>
  <depend type="internal">sketcher</depend>
  <content>
    <workbench>
      <classname>BilletWorkbench</classname>
      <subdirectory>./</subdirectory>
    </workbench>
    <macro>
      <name>Billet</name>
      <file>Billet.FCMacro</file>
      <subdirectory>./</subdirectory>
    </macro>
  </content>
</package>
