"""The nearest of 256 stations to each home, read from global memory and from shared."""
import math
import numpy as np
from numba import cuda, float32

HOMES, STATIONS = 1 << 16, 256

@cuda.jit
def direct(homes, stations, distance):
    i = cuda.grid(1)
    best = float32(1e9)
    for s in range(stations.shape[0]):
        dx, dy = homes[i, 0] - stations[s, 0], homes[i, 1] - stations[s, 1]
        best = min(best, math.sqrt(dx * dx + dy * dy))
    distance[i] = best

@cuda.jit
def staged(homes, stations, distance):
    near = cuda.shared.array((STATIONS, 2), float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    near[t, 0], near[t, 1] = stations[t, 0], stations[t, 1]
    cuda.syncthreads()
    x, y, best = homes[i, 0], homes[i, 1], float32(1e9)
    for s in range(STATIONS):
        dx, dy = x - near[s, 0], y - near[s, 1]
        best = min(best, dx * dx + dy * dy)
    distance[i] = math.sqrt(best)

rng = np.random.default_rng(7)
homes, stations = (cuda.to_device(rng.random((n, 2), dtype=np.float32)) for n in (HOMES, STATIONS))
distance = cuda.device_array(HOMES, np.float32)
for kernel in (direct, staged):
    for _ in range(3):
        kernel[HOMES // STATIONS, STATIONS](homes, stations, distance)
    print(f"{distance.copy_to_host().mean():.4f}")
