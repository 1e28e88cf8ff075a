# Shows seeded random numbers, a running sum, a sort and a histogram.
import cupy as cp

cp.random.seed(7)
n = 2_000_000
x, y = cp.random.rand(n, dtype=cp.float32), cp.random.rand(n, dtype=cp.float32)
print("inside", int(cp.count_nonzero(x * x + y * y < 1)) // 100)
walks = cp.cumsum(cp.random.standard_normal((2000, 500)), axis=1)
ends = cp.sort(walks[:, -1])
print(f"ends from {float(ends[0]):.3f} to {float(ends[-1]):.3f}", cp.histogram(ends, bins=5)[0])
