import enum
from collections import namedtuple

import numpy as np
from harness import each, filled
from numba import cuda, float32, int32, njit
from numba.cuda import random
from numba.extending import intrinsic, overload

Span = namedtuple("Span", "start stop")
WEIGHTS = np.arange(12.0).reshape(3, 4)[::-1, 1::2]
PARTICLE = np.dtype([("alive", np.bool_), ("mass", np.float64), ("position", np.int16, (2,))], align=True)


class Colour(enum.IntEnum):
    RED = 3
    BLUE = 5


def check_every_kind_of_argument_arrives():
    def kernel(out, flag, small, half, z, span, nested, colour, wait):
        out[0], out[1], out[2], out[3] = flag, small, half, z.imag
        out[4], out[5], out[6] = span.stop, nested[1][0][1] + nested[0], colour == Colour.BLUE
        out[7] = wait[1] > wait[0]

    waits = np.timedelta64(1, "s"), np.timedelta64(2, "s")
    args = True, np.int8(-3), np.float16(0.5), np.complex64(2j), Span(1, 9), (0.25, (np.arange(3), ())), Colour.BLUE
    assert filled(kernel, 8, float, *args, waits) == [1, -3, 0.5, 2, 9, 1.25, 1, 1]


def check_views_share_their_array():
    def kernel(out):
        square = out.reshape(3, -1)
        square[1:, ::2][-1, -1] = 7
        square.T[0, 1] = 4
        square[0] = 1
        for index, value in enumerate(square[0, :2]):
            square[2, index] = value + index

    assert filled(kernel, 9) == [1, 1, 1, 4, 0, 0, 1, 2, 7]


def check_records():
    @cuda.jit
    def kernel(particles):
        particle = particles[cuda.grid(1)]
        particle.alive, particle.mass = True, 1.5 * cuda.grid(1)
        particle["position"][1] = -2

    particles = np.zeros(2, PARTICLE)
    kernel[1, 2](particles)
    assert particles["alive"].all()
    assert (particles["mass"].tolist(), particles["position"].tolist()) == ([0, 1.5], [[0, -2], [0, -2]])


def check_a_strided_host_array_becomes_a_constant():
    def kernel(out):
        out[cuda.grid(1)] = cuda.const.array_like(WEIGHTS)[cuda.grid(1), 1]

    assert filled(kernel, 3, float, launch=(1, 3)) == [11, 7, 3]


def check_a_device_array_can_be_named_as_a_global():
    counts = cuda.to_device(np.array([5, 6]))

    @cuda.jit
    def kernel():
        counts[cuda.grid(1)] *= 2

    kernel[1, 2]()
    assert counts.copy_to_host().tolist() == [10, 12]


def check_local_arrays_are_private():
    def kernel(out):
        mine = cuda.local.array((2, 3), dtype=int32)
        for i in range(6):
            mine[i // 3, i % 3] = i * cuda.threadIdx.x
        out[cuda.threadIdx.x] = mine[1, cuda.threadIdx.x]

    assert filled(kernel, 3, launch=(1, 3)) == [0, 4, 10]


def check_dynamic_shared_arrays_are_the_same_bytes():
    def kernel(out):
        floats, integers = cuda.shared.array(0, float32), cuda.shared.array(0, int32)
        floats[2] = 1
        out[0], out[1] = integers[2], integers.size

    assert filled(kernel, 2, launch=(1, 1, 0, 48)) == [0x3F800000, 12]


def check_a_signature_converts_arguments():
    @cuda.jit("int32(int32)", device=True)
    def double(n):
        return 2 * n

    assert each(lambda x: double(x), [2.9], dtype=float)[0] == 4


def check_defaults_keywords_and_closures():
    @cuda.jit(device=True)
    def scale(x, by=10, plus=0):
        return x * by + plus

    def outer(x):
        def inner(y):
            return y + x

        return scale(inner(1), plus=5)

    assert each(outer, [2], dtype=int)[0] == 35


def check_recursion():
    @cuda.jit(device=True)
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    assert each(lambda n: fibonacci(n), [0, 1, 7, 10], dtype=int).tolist() == [0, 1, 13, 55]


def check_njit_functions_work_on_both_sides():
    @njit
    def total(values):
        return values.sum()

    def kernel(out, values):
        out[0] = total(values)

    assert filled(kernel, 1, int, np.arange(5)) == [10]
    assert njit(lambda: total(np.ones(3)))() == 3


def check_an_overload_for_cuda_wins_in_kernels():
    def where():
        pass

    overload(where)(lambda: lambda: 1)
    overload(where, target="cuda")(lambda: lambda: 2)
    assert each(lambda x: where(), [0], dtype=int)[0] == 2
    assert njit(lambda: where())() == 1


def check_a_programs_own_intrinsic():
    @intrinsic
    def negated(typing, x):
        return x(x), lambda context, builder, signature, args: builder.neg(args[0])

    assert each(lambda x: negated(x), [4], dtype=int)[0] == -4


def check_cache_hints_and_reinterpreting_views():
    def kernel(out, floats):
        cuda.stcs(out, 1, cuda.ldca(floats.view(np.int32), -1))

    assert filled(kernel, 2, int, np.float32([0, 1])) == [0, 0x3F800000]


def check_random_numbers_on_the_device_continue_the_hosts_sequence():
    def kernel(out, states):
        for i in range(3):
            out[i] = random.xoroshiro128p_uniform_float64(states, 1)

    states = random.create_xoroshiro128p_states(2, seed=7)
    first, second = map(int, states.copy_to_host()[1])
    expected = []
    for _ in range(3):
        expected.append(((first + second) % 2**64 >> 11) / 2**53)
        second ^= first
        first = ((first << 55 | first >> 9) ^ second ^ second << 14) % 2**64
        second = (second << 36 | second >> 28) % 2**64
    assert filled(kernel, 3, float, states) == expected


def check_vector_types():
    def kernel(out):
        whole = cuda.float4(1, cuda.float32x2(2, 3), 4.5)
        out[0], out[1] = whole.z, whole.w

    assert filled(kernel, 2, float) == [3, 4.5]


def check_a_thread_that_raises_just_ends_without_debug():
    def kernel(out):
        assert cuda.threadIdx.x != 1
        out[cuda.threadIdx.x] = 5

    assert filled(kernel, 3, launch=(1, 3)) == [5, 0, 5]


def check_debug_reports_what_a_device_function_raises():
    @cuda.jit(device=True)
    def refuse(n):
        if n == 1:
            raise KeyError("one")

    @cuda.jit(debug=True, opt=False)
    def kernel():
        refuse(cuda.threadIdx.x)

    try:
        kernel[1, 2]()
    except KeyError as error:
        assert error.args[0].endswith("one")
    else:
        raise AssertionError("nothing was raised")
