"""The Kernel pane: why one kernel takes the time that it takes."""
