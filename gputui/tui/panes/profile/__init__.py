"""The Profile pane: where the time went, whether the last edit helped, and what to try next."""
