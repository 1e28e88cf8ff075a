"""The Timeline pane: what the host, each stream and each copy engine did, and when."""
