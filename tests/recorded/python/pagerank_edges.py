"""PageRank steps on a graph of fixed in-degree, pushed with atomics and pulled by each node."""
import numpy as np
from numba import cuda

NODES, DEGREE = 100_000, 12

@cuda.jit
def push(source, target, rank, out_degree, new):
    e = cuda.grid(1)
    if e < source.size:
        cuda.atomic.add(new, target[e], 0.85 * rank[source[e]] / out_degree[source[e]])

@cuda.jit
def pull(source, target, rank, out_degree, new):
    v = cuda.grid(1)
    if v < new.size:
        total = 0.0
        for e in range(v * DEGREE, (v + 1) * DEGREE):
            total += rank[source[e]] / out_degree[source[e]]
        new[v] += 0.85 * total

links = np.random.default_rng(24).integers(0, NODES, NODES * DEGREE, dtype=np.int32)
source, target = cuda.to_device(links), cuda.to_device(np.arange(links.size, dtype=np.int32) // DEGREE)
out_degree = cuda.to_device(np.bincount(links, minlength=NODES).astype(np.int32))
for kernel, threads in ((push, links.size), (pull, NODES)):
    rank = cuda.to_device(np.ones(NODES))
    for _ in range(3):
        new = cuda.to_device(np.full(NODES, 0.15))
        kernel[(threads + 255) // 256, 256](source, target, rank, out_degree, new)
        rank = new
    print(f"{rank.copy_to_host().max():.5f}")
