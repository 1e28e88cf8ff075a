"""Checks one program against one lesson. `check.py` is the way in, and a `Verdict` comes out."""
