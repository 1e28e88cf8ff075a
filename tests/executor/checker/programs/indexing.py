"""Every way to index, once too far. A line's comment is what the checker must say of it."""

import numpy as np
from numba import cuda, float32, int32

PRIMES = np.array([2, 3, 5])
BODY = np.dtype([("mass", np.float32), ("position", np.float32, 3)])


@cuda.jit(device=True)
def fetch(values, i):
    return values[i]  # values[9] is outside its shape (4,)


@cuda.jit("int32(int32[:], int64)", device=True)
def compiled_early(row, i):
    return row[i]  # row[10] is outside its shape (4,)


@cuda.jit
def too_far(a, grid, wide, bodies, out, n):
    tile = cuda.shared.array((2, 4), float32)
    dynamic = cuda.shared.array(0, int32)
    scratch = cuda.local.array(3, int32)
    out[0] = a[n]  # a[4] is outside its shape (4,)
    a[n + 1] = 1  # a[5] is outside its shape (4,)
    a[-n - 1] = 1  # a[-5] is outside its shape (4,)
    a[7] += 1  # a[7] is outside its shape (4,)
    a[np.uint64(-n)] = 1  # a[18446744073709551612] is outside its shape (4,)
    out[1] = grid[0, n]  # grid[0, 4] is outside its shape (3, 4)
    where = (1, n)
    grid[where] = 1  # grid[1, 4] is outside its shape (3, 4)
    grid[0][n] = 1  # grid[0][4] is outside its shape (4,)
    wide[n][99_999] = 1  # wide[4] is outside its shape (2, 100000)
    grid[n, :] = 1  # grid[4, :] is outside its shape (3, 4)
    grid[..., n][0] = 1  # grid[..., 4] is outside its shape (3, 4)
    head = a[:2]
    head[n - 2] = 1  # head[2] is outside its shape (2,)
    grid.T[0, n - 1] = 1  # grid.T[0, 3] is outside its shape (4, 3)
    cuda.atomic.add(a, n, 1)  # a[4] is outside its shape (4,)
    cuda.atomic.max(grid, (0, n), 1)  # grid[0, 4] is outside its shape (3, 4)
    cuda.atomic.cas(a, n, 0, 1)  # a[4] is outside its shape (4,)
    tile[0, n] = 1  # tile[0, 4] is outside its shape (2, 4)
    dynamic[n] = 1  # dynamic[4] is outside its shape (4,)
    scratch[n] = 1  # scratch[4] is outside its shape (3,)
    out[2] = PRIMES[n]  # PRIMES[4] is outside its shape (3,)
    bodies[n].mass = 1  # bodies[4] is outside its shape (2,)
    bodies[0].position[n] = 1  # bodies[0].position[4] is outside its shape (3,)
    steps = (1, 2, 4)
    out[3] = steps[n]  # steps[4] is outside its shape (3,)
    out[4] = fetch(a, 9) + compiled_early(a, 10)
    out[5] = a[-n] + grid[-1, -n] + grid[-3][-1] + PRIMES[-1] + a[n:].size + steps[-n + 1]


a, grid, wide, out = (cuda.to_device(np.zeros(shape, np.int32)) for shape in (4, (3, 4), (2, 100_000), 6))
too_far[1, 1, 0, 16](a, grid, wide, cuda.to_device(np.zeros(2, BODY)), out, 4)
assert not any(array.copy_to_host().any() for array in (a, grid, wide)), "a bad store must change nothing"
assert out.copy_to_host()[5] == 6
print("finished")
