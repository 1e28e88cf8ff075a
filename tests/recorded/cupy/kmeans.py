# Shows k-means by broadcasting, argmin, masks and means, with no kernel of its own.
import cupy as cp
import numpy as np

rng = np.random.default_rng(0)
points = cp.asarray((rng.normal(size=(200_000, 8)) + 6 * rng.integers(0, 2, (200_000, 1))).astype(np.float32))
centres = points[:4].copy()
for _ in range(3):
    nearest = ((points[:, None, :] - centres[None]) ** 2).sum(axis=2).argmin(axis=1)
    centres = cp.stack([points[nearest == k].mean(axis=0) for k in range(len(centres))])
print("sizes in thousands", cp.sort(cp.bincount(nearest) // 1000), f"spread {float(centres.std()):.3f}")
