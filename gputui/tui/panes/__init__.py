"""The panes beside the editor. One with several parts has a folder, whose `pane.py` puts them together."""
