# Shows a few steps of training a two-layer network with matrix products, in a stream, and a least-squares solve.
import cupy as cp
import numpy as np

rng = np.random.default_rng(1)
x, w1, w2 = (cp.asarray(rng.normal(size=shape) / 8, cp.float32) for shape in ((4096, 256), (256, 512), (512, 10)))
labels = cp.asarray(rng.integers(0, 10, 4096))
with cp.cuda.Stream() as stream:
    for _ in range(3):
        hidden = cp.maximum(x @ w1, 0)
        scores = hidden @ w2
        shares = cp.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        loss = -cp.log(shares[cp.arange(len(x)), labels]).mean()
        shares -= cp.eye(10, dtype=cp.float32)[labels]
        w1 -= 1e-4 * x.T @ ((shares @ w2.T) * (hidden > 0))
        w2 -= 1e-4 * hidden.T @ shares
    stream.synchronize()
fit = cp.linalg.solve(x.T @ x, x.T @ labels.astype(cp.float32))
print(f"loss {float(loss):.4f}, fit {float(cp.linalg.norm(fit)):.3f}")
