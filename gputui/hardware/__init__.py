"""Runs and measures programs on a real GPU."""
