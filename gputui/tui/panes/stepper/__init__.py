"""The Stepper pane: one warp of a paused launch, a line at a time."""
