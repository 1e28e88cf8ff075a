"""The `Profile`, which is all that a run leaves behind, and its JSON."""
