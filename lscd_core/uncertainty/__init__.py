"""How far gold figures can be trusted, and where more annotation would help."""
