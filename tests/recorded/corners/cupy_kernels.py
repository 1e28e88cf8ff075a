# Shows the corners of CuPy's four kinds of custom kernel: one line for each case.
import cupy as cp
import numpy as np

Elementwise, Reduction = cp.ElementwiseKernel, cp.ReductionKernel
square = Elementwise("float32 x", "float32 y", "y = x * x", "square")
generic = Elementwise("T x, T y", "T z", "z = x + y", "generic")
mixed = Elementwise("X x, Y y", "Z z", "z = x + y", "mixed")
reverse = Elementwise("T x, raw T y", "T z", "z = x + y[_ind.size() - i - 1]", "reverse")
count = Elementwise("", "int64 z", "z = i", "count_up")
scatter = Elementwise("raw T x", "raw T z", "z[2 * i] = x[i] + x.size() + x.shape()[0]", "scatter")
pair = Elementwise("T x", "T low, bool odd", "low = min(x, (T)2); odd = x % 2;", "both")
helped = Elementwise("T x", "T y", "y = twice(x) + k", "helped", preamble="__device__ int twice(int v) { return 2 * v; }", loop_prep="int k = 7")  # fmt: skip
waves = Elementwise("complex64 z", "float32 r, complex64 w", "r = abs(z) + z.real(); w = conj(z) * z + exp(z * 0.f)", "waves")  # fmt: skip
halves = Elementwise("float16 x", "float16 y", "y = x * x + 1", "halves")
tally = Elementwise("int32 x", "raw int32 bins", "atomicAdd(&bins[x % 2], 1)", "tally")
norm = Reduction("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0", "l2")
mean = Reduction("T x", "float64 y", "x", "a + b", "y = a / (_in_ind.size() / _out_ind.size())", "0", "average")
largest = Reduction("T x, T s", "T y", "x * s", "max(a, b)", "y = a", "-1000", "largest")
wide = Reduction("uint8 x", "uint8 y", "x", "a + b", "y = a / 100", "0", "wide", reduce_type="int")
module = cp.RawModule(
    code=r"""
    #include <cupy/complex.cuh>
    __constant__ float weights[2];
    struct Point { float x; int y; };
    template <typename T> __global__ void triple(T* v) { v[threadIdx.x] *= 3; }
    extern "C" {
    __global__ void weigh(float* v) { v[threadIdx.x] *= weights[threadIdx.x % 2]; }
    __global__ void scalars(double* v, int i, long long l, float f, double d, bool b) {
        v[0] = i; v[1] = l; v[2] = f; v[3] = d; v[4] = b;
    }
    __global__ void point(double* v, Point p) { v[0] = p.x; v[1] = p.y; }
    __global__ void rotate(complex<float>* v, complex<float> by) { v[threadIdx.x] *= by; }
    __global__ void turn(float* v) {
        extern __shared__ float tile[];
        tile[threadIdx.x] = v[threadIdx.x];
        __syncthreads();
        v[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
    }
    }""",
    name_expressions=["triple<float>", "triple<int>"],
)

EXPRESSIONS = """
square(2)
square(a), square(a[::-2]), square(a[1])
square(m)
square(a.astype(cp.float64))
square(h)
square(a, cp.zeros(4, cp.float32))
square(a, cp.zeros(4))
square(a, cp.zeros((2, 4), cp.float32))
square(cp.zeros((2, 4), cp.float32), a)
square()
square(a[:0])
square.name, square.nin, square.nout
generic(m, m[0]), generic(m.T, 1), generic(a, 1.5), generic(m, 1.5)
generic(a, np.float64(1))
generic(a, m[0, :1])
generic(a, a[:3])
mixed(a, 1)
mixed(a, 1, cp.zeros(4, cp.int8))
reverse(a, a), reverse(m.T, m.T)
count(size=3)
count(cp.zeros((2, 2), cp.int64))
count()
scatter(a, cp.zeros(8, cp.float32), size=4)
scatter(a, cp.zeros(8, cp.float32))
pair(m[1])
helped(m)
waves((a + 1j).astype(cp.complex64))
halves(a.astype(cp.float16))
tally(m, cp.zeros(2, cp.int32))
Elementwise("T i", "T y", "y = i", "clash")
Elementwise("T x", "T y", "y = x", "two words")
norm(a), norm(m.astype(cp.float32), axis=0), norm(m.astype(cp.float64), axis=1, keepdims=True)
mean(m), mean(m, axis=-1), mean(cp.arange(24).reshape(2, 3, 4), axis=(0, 2))
largest(m, 2, axis=0), largest(m, m[0]), largest(m[:0], 1)
wide(cp.full(100, 200, cp.uint8))
norm(a, cp.zeros((), cp.float32))
[largest(cp.arange(300000).reshape(300, 1000), 1, axis=axis)[-2:] for axis in (0, 1)]
launch("triple<float>", a), launch("triple<int>", m.ravel())
launch("triple<double>", a)
launch("weigh", a, weights=[2, 10])
launch("scalars", cp.zeros(5), np.int32(1), 2, np.float32(3), 4.0, True)
launch("scalars", cp.zeros(5), 1, 2, 3.0, 4, 1)
launch("point", cp.zeros(2), np.array([(1.5, 7)], dtype=[("x", "f4"), ("y", "i4")]))
launch("rotate", a.astype(cp.complex64), np.complex64(1j))
launch("turn", a, shared_mem=16)
launch("turn", h)
launch("turn", cp.zeros(2000, cp.float32))
module.get_function("turn")(1, 4, (a,))
module.get_function("turn")((1.0,), (4,), (a,), shared_mem=16)
module.get_function("turn")((1,), (4,), [a], shared_mem=16)
module.get_function("turn")((1,), (4,), (a.data.ptr,), shared_mem=16), a
module.get_function("turn").max_threads_per_block, sorted(module.get_function("turn").attributes)
cp.RawKernel("__global__ void mangled() {}", "mangled")((1,), (1,), ())
fused(a, a), fused(h, h)
"""


@cp.fuse()
def fused(x, y):
    return cp.sum(x * y + 1)


def launch(name, array, *scalars, weights=None, **options):
    if weights:
        cp.ndarray(2, cp.float32, module.get_global("weights"))[:] = cp.array(weights)
    module.get_function(name)((1,), (array.size,), (array, *scalars), **options)
    return array


for expression in EXPRESSIONS.strip().splitlines():
    h = np.arange(4, dtype=np.float32)
    a, m = cp.asarray(h), cp.arange(6, dtype=cp.int32).reshape(2, 3)
    try:
        result = " ".join(repr(eval(expression)).split())
    except Exception as error:
        result = next(kind.__name__ for kind in type(error).__mro__ if "numpy" not in kind.__module__)
    print(expression, "->", result)
