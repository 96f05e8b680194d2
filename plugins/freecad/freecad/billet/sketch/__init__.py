"""Makes a Sketcher sketch show given loops, with the constraints that a person would use."""
