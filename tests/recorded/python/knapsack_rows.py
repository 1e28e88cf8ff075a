"""The 0/1 knapsack: one launch per item over all capacities, then the best value by atomic max."""
import numpy as np
from numba import cuda

@cuda.jit
def add_item(old, new, weight, value):
    c = cuda.grid(1)
    if c < old.size:
        new[c] = max(old[c], old[c - weight] + value) if c >= weight else old[c]

@cuda.jit
def best_value(row, best):
    c = cuda.grid(1)
    if c < row.size:
        cuda.atomic.max(best, 0, row[c])

N = 1_500_000
old, new = cuda.to_device(np.zeros(N, np.int32)), cuda.device_array(N, np.int32)
for weight, value in ((300_001, 40), (700_003, 90), (650_011, 75)):
    add_item[(N + 127) // 128, 128](old, new, weight, value)
    old, new = new, old
best = cuda.to_device(np.zeros(1, np.int32))
for _ in range(3):
    best_value[(N + 511) // 512, 512](old, best)
print(best.copy_to_host()[0])
