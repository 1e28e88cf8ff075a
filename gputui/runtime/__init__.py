"""What both languages ask of CUDA: memory, streams, events, launches and the virtual clock."""
