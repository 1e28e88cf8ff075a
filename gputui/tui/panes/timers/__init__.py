"""The Timers pane: one launch as each stopwatch sees it."""
