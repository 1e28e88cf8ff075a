"""Graphs: work that is written down once, and then launched as a whole."""
