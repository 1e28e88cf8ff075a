"""Run by gputui: chains of random operations on random views, with CuPy and with NumPy. It prints what differs."""

import random
import sys

import cupy as cp
import numpy as np

DTYPES = ("bool", "uint8", "int16", "int32", "int64", "float32", "float64", "complex64")
OPERATIONS = """
a + b; a - 3; 2.5 * a; a * b; a / (abs(b) + 1); a // 3; a % 4; a**2; -a; a & b; ~a; a << 1; a < b; a == b
xp.maximum(a, b); xp.sqrt(abs(a)); xp.exp(a / 50); xp.where(a > b, a, b); xp.clip(a, 1, 5); a.round(); a.conj(); a.real
a.sum(); a.sum(axis); a.sum(axis=axis, keepdims=True); a.mean(axis); a.max(axis); a.argmin(axis); a.any(axis)
a.var(axis)
a.cumsum(); a.cumsum(axis); xp.sort(a, axis); xp.argsort(a, axis, kind="stable"); xp.unique(a); xp.nonzero(a)[0]
a.T; a.ravel(); a.flatten(); a.reshape(-1, 1); a[::-1]; a[1:]; a[..., ::2]; a[None]; a[0]; a[..., -1]; a.squeeze()
a[a > 2]; a[[0, -1]]; a[..., [0, 0]]; xp.take(a, [0], axis); a.copy(); a.astype("float32"); xp.ascontiguousarray(a)
xp.concatenate([a, a], axis); xp.stack([a, b]); xp.roll(a, 1, axis); xp.tile(a, 2); xp.repeat(a, 2, axis); xp.pad(a, 1)
a @ b.swapaxes(-1, -2); xp.dot(a.ravel(), b.ravel()); xp.outer(a, b); xp.linalg.norm(a); xp.fft.fft(a); xp.diff(a)
xp.zeros_like(a); xp.full_like(a, 3); a.__iadd__(b); xp.add(a, b, out=a); np.sin(a); np.sum(a, axis); xp.flip(a, axis)
a.__setitem__(slice(1), 1) or a; a.__setitem__(a > 2, 0) or a; a.__setitem__(..., a[::-1]) or a; a.fill(1) or a
"""


def outcome(xp, operation, a, b, axis):
    try:
        with np.errstate(all="ignore"):
            return eval(operation, {"xp": xp, "np": np, "a": a, "b": b, "axis": axis})
    except (TypeError, ValueError, IndexError) as error:
        return error


def agree(host, device):
    if isinstance(host, Exception) or not isinstance(device, cp.ndarray):
        return isinstance(host, Exception) and isinstance(device, Exception)
    fetched = device.get()
    is_alike = (fetched.shape, fetched.dtype) == (np.shape(host), host.dtype)
    return is_alike and np.allclose(fetched, host, rtol=1e-2 if host.itemsize < 4 else 1e-4, atol=1e-3, equal_nan=True)


chance, compared = random.Random(int(sys.argv[1])), 0
values = np.random.default_rng(int(sys.argv[1]))
for _ in range(400):
    host = values.integers(0, 9, [chance.randint(1, 5) for _ in range(chance.randint(1, 3))]).astype(
        chance.choice(DTYPES)
    )
    device = cp.asarray(host)
    for operation in chance.choices(OPERATIONS.strip().replace("\n", "; ").split("; "), k=4):
        other, axis = values.integers(0, 9, host.shape).astype(chance.choice(DTYPES[1:-1])), chance.choice((0, -1))
        before = host.dtype, host.shape
        host, device = (
            outcome(np, operation, host, other, axis),
            outcome(cp, operation, device, cp.asarray(other), axis),
        )
        compared += not isinstance(host, Exception)
        if not agree(host, device):
            print(operation, *before, other.dtype, axis, repr(host), repr(device))
        if isinstance(host, Exception) or isinstance(device, Exception) or not (host.ndim and host.size):
            break
        device[...] = cp.asarray(host)  # So that rounding does not build up.
print("compared", compared > 800)
