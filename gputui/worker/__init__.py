"""Runs one program in a child process, within limits. `run.py` is the parent's side, and `child.py` the child's."""
