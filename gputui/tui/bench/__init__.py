"""The editor and the panes on one screen, and the runs that fill them."""
