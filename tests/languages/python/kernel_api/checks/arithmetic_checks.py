import cmath
import math
from statistics import NormalDist

import numpy as np
from harness import each, filled
from numba import cuda, float32
from numba.cuda import libdevice
from numpy.testing import assert_allclose, assert_array_equal


def check_integer_division_rounds_down_and_zero_gives_zero():
    a, b = np.array([7, -7, 7, -7, 5]), np.array([2, 2, -2, -2, 0])
    assert each(lambda x, y: x // y, a, b, dtype=int).tolist() == [3, -4, -4, 3, 0]
    assert each(lambda x, y: x % y, a, b, dtype=int).tolist() == [1, 1, -1, -1, 0]


def check_a_python_float_widens_float32():
    tenth = np.float32([0.1])
    assert each(lambda x: x * 3.0, tenth, dtype=float)[0] == float(tenth[0]) * 3
    assert each(lambda x: x * float32(3), tenth, dtype=float)[0] == tenth[0] * np.float32(3)


def check_multiply_and_add_are_fused():
    x = np.float32([1 + 2**-12])
    assert each(lambda v, c: v * v + c, x, -(x * x), dtype=float)[0] == 2**-24


def check_floor_returns_a_float():
    assert each(lambda x: math.floor(x), [1e30, -0.5], dtype=float).tolist() == [1e30, -1]


def check_min_and_max_ignore_nan():
    assert each(lambda x, y: max(x, y) + min(x, y), [math.nan, 1], [2, math.nan], dtype=float).tolist() == [4, 2]


def check_round_goes_to_even():
    assert each(lambda x: round(x), [0.5, 1.5, -2.5, 2.6], dtype=int).tolist() == [0, 2, -2, 3]
    assert each(lambda x: round(x, 1), [0.25, -1.26], dtype=float).tolist() == [0.2, -1.3]
    assert each(lambda x: round(x, 3), np.float32([0.3425]), dtype=np.float32)[0] == np.float32(0.343)
    assert each(lambda x, n: round(x, n), [1250.0, 1e308, math.inf], [-2, 5, -1], dtype=float).tolist() == [
        1200,
        1e308,
        math.inf,
    ]


def check_math_matches_python():
    def mixed(x):
        fraction, whole = math.modf(10 * x)
        mantissa, exponent = math.frexp(x)
        parts = fraction - whole + math.ldexp(mantissa, 3) * exponent + math.remainder(x, 0.25) + x % 0.3
        return parts + math.gamma(x) * math.erf(x) + math.atan2(x, 2.0) + math.log1p(x) + math.degrees(x) + x**2.5

    xs = [0.12, 0.57, 3.3]
    assert_allclose(each(mixed, xs, dtype=float), [mixed(x) for x in xs], rtol=1e-13)


def check_complex_numbers():
    def mixed(z):
        return cmath.sqrt(z) * cmath.exp(z) / z.conjugate() + z ** (0.5 + 1j) + abs(z) + cmath.acos(z)

    zs = [1 + 2j, -0.5 - 1j]
    assert_allclose(each(mixed, zs, dtype=complex), [mixed(z) for z in zs], rtol=1e-13)


def check_ufunc_with_an_output_array():
    def kernel(out, x):
        np.log2(x, out)

    assert filled(kernel, 3, np.float32, np.float32([1, 2, 8])) == [0, 1, 3]


def check_float16_rounds_after_each_operation():
    a, b = np.float16([2048, 0.1, 60000]), np.float16([1, 0.7, 60000])
    with np.errstate(over="ignore"):
        assert_array_equal(each(lambda x, y: float(x) + y, a, b, dtype=float), a + b)
        assert_array_equal(each(lambda x, y: cuda.fp16.hmul(x, y), a, b, dtype=float), a * b)


def check_float64_to_float16_rounds_once():
    assert each(lambda x: x, [1 + 2**-11 + 2**-40], dtype=np.float16)[0] == 1 + 2**-10


def check_bit_counts():
    def counts(x):
        return (cuda.popc(x) + x.bit_count()) * 5000 + cuda.clz(x) * 100 + cuda.ffs(x)

    assert each(counts, np.uint32([0, 12, 2**31]), dtype=int).tolist() == [3200, 22803, 10032]
    assert each(lambda x: cuda.brev(x), np.uint32([6]), dtype=np.uint32)[0] == 0x60000000


def check_libdevice_rounds_in_the_direction_asked():
    def kernel(out, one, three):
        out[0], out[1] = libdevice.fdiv_rd(one, three), libdevice.fdiv_ru(one, three)
        out[2], out[3] = libdevice.float2int_rd(-one / three), libdevice.float2int_rn(1e20)
        out[4] = libdevice.int2float_rz(2**24 + 3)

    third = np.float32(1 / 3)
    below = np.nextafter(third, np.float32(0))
    assert filled(kernel, 5, float, np.float32(1), np.float32(3)) == [below, third, -1, 2**31 - 1, 2**24 + 2]


def check_libdevice_special_functions():
    chances = [1e-20, 0.3, 0.975]
    assert_allclose(
        each(lambda p: libdevice.normcdfinv(p), chances, dtype=float), [*map(NormalDist().inv_cdf, chances)]
    )

    def wronskian(x):
        return (libdevice.jn(3, x) * libdevice.yn(2, x) - libdevice.jn(2, x) * libdevice.yn(3, x)) * x

    assert_allclose(each(wronskian, [0.5, 7.0, 80.0], dtype=float), 2 / math.pi, rtol=1e-12)


def check_libdevice_functions_with_two_results():
    def kernel(out):
        out[0], out[1] = libdevice.sincospi(1.5)
        out[2], out[3] = libdevice.remquo(-11.0, 4.0)

    assert filled(kernel, 4, float) == [-1, 0, 1, -3]
