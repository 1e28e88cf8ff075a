"""Fused attention."""

import math

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

D = 16
PADDED = D + 1
TILE = 128
WARPS = 8  # Each has one query, and its lanes share out the keys.


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit(device=True)
def warp_max(value):
    for gap in (16, 8, 4, 2, 1):
        value = max(value, cuda.shfl_xor_sync(ALL_LANES, value, gap))
    return value


@cuda.jit
def attend(q, k, v, o, n, d):
    keys, values = cuda.shared.array((TILE, PADDED), float32), cuda.shared.array((TILE, PADDED), float32)
    query, mixed = cuda.local.array(D, float32), cuda.local.array(D, float32)
    i, lane = cuda.blockIdx.x * WARPS + cuda.threadIdx.y, cuda.threadIdx.x
    for c in range(D):
        query[c] = q[i, c] if i < n and c < d else float32(0)
        mixed[c] = float32(0)
    top, total = float32(-1e30), float32(0)

    for first in range(0, n, TILE):
        for at in range(cuda.threadIdx.y * 32 + lane, TILE * D, WARPS * 32):
            j, c = at // D, at % D
            keys[j, c] = k[first + j, c] if first + j < n and c < d else float32(0)
            values[j, c] = v[first + j, c] if first + j < n and c < d else float32(0)
        cuda.syncthreads()
        for j in range(lane, min(TILE, n - first), 32):
            score = float32(0)
            for c in range(D):
                score += query[c] * keys[j, c]
            # What has been summed so far was scaled by the old maximum.
            higher = max(top, score)
            shrink, weight = math.exp(top - higher), math.exp(score - higher)
            top, total = higher, total * shrink + weight
            for c in range(D):
                mixed[c] = mixed[c] * shrink + weight * values[j, c]
        cuda.syncthreads()

    share = math.exp(top - warp_max(top))
    share /= warp_sum(total * share)
    for c in range(D):
        result = warp_sum(mixed[c] * share)
        if lane == 0 and i < n and c < d:
            o[i, c] = result


def solve(q, k, v, o, n, d):
    attend[(n + WARPS - 1) // WARPS, (32, WARPS)](q, k, v, o, n, d)


if __name__ == "__main__":
    q = cuda.to_device(np.array([[-0.8, -0.5], [0.6, 0.2], [-0.8, -0.1]], np.float32))
    k = cuda.to_device(np.array([[0.0, -0.7], [0.5, -0.8], [-0.2, 0.0]], np.float32))
    v = cuda.to_device(np.array([[-0.1, 0.2], [0.5, 0.9], [-0.4, 0.3]], np.float32))
    o = cuda.device_array((3, 2), np.float32)
    solve(q, k, v, o, 3, 2)
    print("expected: -0.031 0.428 0.0459 0.508 -0.0719 0.411")
    print("o:       ", *(f"{value:.3g}" for value in o.copy_to_host().flat))
