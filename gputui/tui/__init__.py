"""The workbench and lesson mode, as Textual apps."""
