# Shows where CuPy's arrays agree with NumPy's and where they do not: one line for each expression.

import copy
import pickle

import cupy as cp
import numpy as np

EXPRESSIONS = """
a
a.device
type(a)
type(a.sum())
a.sum()
a[1]
m[1, 2]
str(a[1]), f"{a[1]:.2f}", f"{m.sum():8d}", "%d" % m[0, 1]
len(m), list(a)[0], m.tolist(), a[1].item(), bool(a[1]), complex(a[1])
len(a[0])
bool(a)
float(a)
float(a[:1])
[10, 20, 30][m[0, 1]]
list(range(m[0, 2]))
hash(a)
round(a[1])
2 in m
np.asarray(a)
np.array(a)
np.array([a[0], a[1]])
np.sum(a)
np.exp(a[:1])
np.concatenate([a, a])
np.allclose(a, a)
np.linalg.norm(m)
np.shape(m), np.ndim(m), np.result_type(a, 1)
np.zeros_like(a)
np.mean(m, axis=0)
a + h
h + a
h.__iadd__(a)
a + [1, 2, 3, 4]
a + np.array(2.0)
a + np.float64(2)
np.float64(2) * a
a == None
a + 2**40
m + 2**40
m.astype(cp.uint8) - 1
m.astype(cp.uint8) + 300
m.astype(cp.uint8) > -1
m / 2
m * 1.5
a * m[0, 1]
a * cp.array(2.0)
m // 0
m % 0
m ** -1
a / 0
(a - 1).astype(cp.uint8), (a * 200).astype(cp.uint8), (a * 200).astype(cp.int8)
(a - 1).astype(cp.uint32), (a * 1e10).astype(cp.int32), (a / 0).astype(cp.int32), (a / 0).astype(cp.int64)
cp.sqrt(m).dtype, cp.sqrt(m.astype(cp.int8)).dtype, cp.floor(m).dtype, cp.exp(2).dtype, cp.add(1, 2).dtype
cp.sqrt(4)
cp.max(h), cp.mean(h), cp.argmax(h), cp.std(h), cp.reshape(h, (2, 2)), cp.transpose(h), cp.ravel(h)
cp.sort(h)
cp.cumsum(h)
cp.sum(h)
cp.sqrt(h)
cp.dot(h, h)
cp.concatenate([a, h])
cp.allclose(a, h), cp.array_equal(a, a)
cp.where(a > 1, a, 0)
cp.where(a > 1)
a + m
m.__iadd__(0.5)
(m.T + 1).strides, m.T.copy().strides, m.T.astype(cp.float32).strides, cp.array(m.T).strides, cp.copy(m.T).strides
m.T.get().strides, cp.asnumpy(m.T).strides, cp.asarray(np.ones((2, 3), order="F")).strides, cp.zeros_like(m.T).strides
m.T.flags.c_contiguous, m.T.flags.f_contiguous, m.T.flags.owndata, m.flags["C_CONTIGUOUS"], a[1:].base is a
a[[0, 5, -6]]
a[cp.array([7])]
a[np.array([1, 2])]
a[h > 1]
a[9]
m[[0, 1], [5, 1]]
m[:, [4]]
m[m > 2]
cp.take(a, cp.array([9]))
assign(a, slice(2), [7, 8])
assign(a, slice(2), h[2:])
assign(a, slice(None), h[::-1].copy())
assign(a, 0, np.float32(5))
assign(a, [0, 1], [7, 8])
assign(a, cp.array([5]), 9)
assign(a, a > 1, 0)
assign(m, 0, a[1:])
assign(m, (0, 0), 2.7)
assign(h, slice(None), a)
assign(h, 0, a[3])
h[cp.array([1])]
cp.array([a, a])
cp.array([a[0], a[1]])
cp.array(["a"])
cp.array([[1], [1, 2]])
cp.asarray(a) is a, cp.array(a) is a, cp.asnumpy([1, 2]), cp.asnumpy(a[1])
cp.arange(3).dtype, cp.arange(3.0).dtype, cp.zeros(1).dtype, cp.full(2, 7).dtype, cp.full(2, a[1]).dtype
cp.arange(0, 1, 0.1, dtype=cp.float32).tolist()
cp.linspace(0, 1, 4)
m.sum().dtype, m.mean().dtype, (m > 1).sum().dtype, m.cumsum().dtype, a.argmax().dtype, a.std().dtype
cp.count_nonzero(a), cp.any(a), cp.median(a), cp.trace(m), cp.dot(a, a), cp.linalg.norm(a), cp.ptp(a)
cp.zeros(0).max()
cp.zeros(0).sum()
m.sum(axis=2)
m @ m
m @ m.T
m.reshape(4)
cp.argsort(cp.array([2, 1, 2, 1] * 10))[:6]
cp.unique(m % 2, return_counts=True)
cp.histogram(a, bins=2)
cp.bincount(m.ravel() % 2)
cp.fft.fft(a).dtype, cp.fft.rfft(a).dtype, cp.fft.fft(m).dtype, cp.fft.irfft(cp.fft.rfft(a)).dtype, cp.fft.fftfreq(4)
cp.linalg.inv(cp.zeros((2, 2))).shape
cp.add.reduce(a), cp.add.accumulate(a), cp.multiply.outer(a, a).shape, cp.add.nin, cp.add.__name__
cp.add
cp.get_array_module(a).__name__, cp.get_array_module(h).__name__, cp.isscalar(a[0])
copy.deepcopy(a), pickle.loads(pickle.dumps(a))
{key: value for key, value in m.T.__cuda_array_interface__.items() if key != "data"}
m[1].data.ptr - m.data.ptr, m.data.mem.size, m.data.device_id, m.data.ptr % 256
cp.ndarray((2, 2), cp.int8).shape, isinstance(a, cp.ndarray), isinstance(a, np.ndarray)
cp.testing.assert_allclose(a, h), cp.testing.assert_array_equal(a, h)
np.testing.assert_allclose(a, h)
cp.no_such_function
cp.cuda.Device(), cp.cuda.Device(0).id, cp.cuda.Device().compute_capability, int(a.device)
cp.cuda.Device(5).use()
cp.cuda.runtime.getDeviceCount(), cp.cuda.is_available(), cp.cuda.runtime.getDeviceProperties(0)["major"]
cp.cuda.Device().attributes["MultiProcessorCount"], cp.cuda.Device().attributes["MaxThreadsPerBlock"]
cp.cuda.Stream.null, cp.cuda.get_current_stream().ptr, cp.cuda.Stream.null.done in (True, False)
cp.cuda.get_elapsed_time(cp.cuda.Event(), cp.cuda.Event())
seeded(lambda: cp.random.rand(3))
seeded(lambda: (cp.random.rand(3), cp.random.rand(2), cp.random.random(), cp.random.rand(2, dtype=cp.float32)))
seeded(lambda: (cp.random.randn(3), cp.random.randn(2), cp.random.standard_normal(2, dtype=cp.float32)))
seeded(lambda: (cp.random.normal(5, 2, 3), cp.random.uniform(-1, 1, (1, 2)), cp.random.lognormal(0, 1, 2)))
seeded(lambda: (cp.random.randint(0, 100, 5), cp.random.randint(8, size=3), cp.random.randint(-5, 5, 3, cp.int32)))
seeded(lambda: cp.random.randint(0, 2**40, 2))
seeded(lambda: (cp.random.permutation(6), cp.random.choice(10, 4), cp.random.choice(a, 3, replace=False)))
seeded(lambda: cp.random.choice(3, 8, p=[0.2, 0.3, 0.5]))
seeded(lambda: (cp.random.exponential(2, 3), cp.random.rand(10000)[-2:]))
cp.random.RandomState(7).rand(2)
cp.random.default_rng(1).random(3)
cp.random.default_rng(1).random(3, dtype=cp.float32)
cp.random.default_rng(1).standard_normal(3)
cp.random.default_rng(1).integers(0, 100, 5)
cp.random.default_rng(1).uniform(2, 3, 2)
[rng.random(600000)[-2:] for rng in [cp.random.default_rng(3)] * 2]
[(rng.standard_normal(n)[-2:], rng.integers(5, 11, n)[-2:]) for rng in [cp.random.default_rng(4)] for n in (2, 3, 300000)]
[(rng.standard_normal(2, dtype=cp.float32), rng.exponential(2, 2), rng.integers(2**40, size=2)) for rng in [cp.random.default_rng(5)]]
pool_figures()
"""


def assign(array, key, value):
    array[key] = value
    return array


def seeded(draw):
    cp.random.seed(42)
    return draw()


def pool_figures():
    pool, figures = cp.cuda.MemoryPool(), []

    def note():
        figures.append((pool.used_bytes(), pool.total_bytes(), pool.free_bytes(), pool.n_free_blocks()))

    with cp.cuda.using_allocator(pool.malloc):
        large, small = cp.zeros(1000), cp.zeros(1)
        note()
        del large
        note()
        part, other = cp.zeros(100), cp.zeros(200)
        note()
        del part, small
        pool.free_all_blocks()
        note()
        del other
        note()
        pool.set_limit(size=10000)
        try:
            cp.zeros(5000)
        except cp.cuda.memory.OutOfMemoryError as error:
            figures.append(str(error))
        note()
    return figures


for expression in EXPRESSIONS.strip().splitlines():
    h = np.arange(4, dtype=np.float32)
    a, m = cp.asarray(h), cp.arange(6, dtype=cp.int32).reshape(2, 3)
    try:
        result = " ".join(repr(eval(expression)).split())
    except Exception as error:
        result = next(kind.__name__ for kind in type(error).__mro__ if "numpy" not in kind.__module__)
    print(expression, "->", result)
