"""From `cuda.jit` to a launch."""
