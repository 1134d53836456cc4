"""Golden sets: the files that people keep their cases in."""
