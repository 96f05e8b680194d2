"""Reads a PartDesign Body as a part, and makes a Body, new or old, become one."""
