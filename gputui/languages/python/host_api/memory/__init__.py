"""Device, pinned and managed memory, and the arrays that lie in it."""
