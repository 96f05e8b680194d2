"""The commands and their task panel. Nothing outside this folder needs the GUI."""
