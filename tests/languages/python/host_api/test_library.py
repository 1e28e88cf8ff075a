"""`vectorize`, `guvectorize`, `reduce` and `random`."""

import numpy as np
import pytest
from numba import guvectorize, vectorize
from numpy.testing import assert_array_equal


def test_vectorize_broadcasts_and_keeps_results_where_the_inputs_were(cuda, launches):
    @vectorize(["float32(float32, float32)", "int64(int64, int64)"], target="cuda")
    def add(a, b):
        return a + b

    rows, columns = np.arange(3).reshape(3, 1), np.arange(4)
    assert_array_equal(add(rows, columns), rows + columns)
    assert_array_equal(add(cuda.to_device(rows), 10).copy_to_host(), rows + 10)
    out = cuda.device_array(2, np.float32)
    add(np.ones(2, np.float32), 0.5, out=out)
    assert out.copy_to_host().tolist() == [1.5, 1.5]
    assert launches()[0] == ("__vectorized_add", 1, 1024)
    assert add.reduce(np.arange(11)) == 55
    with pytest.raises(TypeError, match=r"given \(float64, float64\)"):
        add(np.ones(2), np.ones(2))


def test_guvectorize_loops_over_the_outer_dimensions(cuda):
    @guvectorize(["void(float64[:], float64, float64[:], float64[:])"], "(n),()->(n),()", target="cuda")
    def scale(row, factor, scaled, total):
        total[0] = 0
        for i in range(len(row)):
            scaled[i] = row[i] * factor
            total[0] += scaled[i]

    cube = np.arange(24.0).reshape(2, 3, 4)
    scaled, total = scale(cube, 2.0)
    assert_array_equal(scaled, cube * 2)
    assert_array_equal(total, cube.sum(axis=2) * 2)
    _, total = scale(cuda.to_device(np.ones(4)), np.arange(3.0))
    assert total.copy_to_host().tolist() == [0, 4, 8]
    with pytest.raises(ValueError, match="outer dimension mismatch"):
        scale(cube, np.ones(5))


def test_reduce_at_every_kind_of_size(cuda):
    total = cuda.reduce(lambda a, b: a + b)
    for size in (0, 1, 33, 127, 128, 129, 64 * 128 + 200):
        assert total(cuda.to_device(np.arange(size)), init=7) == 7 + size * (size - 1) // 2
    result = cuda.device_array(1, np.int64)
    total(np.arange(10), size=4, res=result)
    assert result[0] == 6


@pytest.mark.parametrize(("count", "seed", "first"), [(0, 1, 0), (1, 0, 0), (37, 12345, 0), (5, 2**63 + 1, 70)])
def test_seeding_matches_jumping_one_generator_at_a_time(cuda, count, seed, first):
    expected = np.zeros(count, cuda.random.xoroshiro128p_dtype)
    cuda.random.init_xoroshiro128p_states_cpu(expected, np.uint64(seed), first)
    assert_array_equal(cuda.random.create_xoroshiro128p_states(count, seed, first).copy_to_host(), expected)
