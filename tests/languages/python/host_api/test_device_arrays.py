import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices
from numpy.testing import assert_array_equal

POINT = np.dtype([("id", np.int32), ("xy", np.float32, 2)], align=True)


def test_device_memory_is_separate_from_the_hosts(cuda, copies):
    host = np.arange(6.0)
    device = cuda.to_device(host)
    host[:] = 0
    assert_array_equal(device.copy_to_host(), np.arange(6.0))
    assert copies() == [("HtoD", 48, False), ("DtoH", 48, False)]


@pytest.mark.parametrize("order", "CF")
def test_views_agree_with_numpy(cuda, order):
    host = np.arange(60).reshape(3, 4, 5).copy(order)
    device = cuda.to_device(host)

    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.data())
    def check(data):
        key = data.draw(basic_indices(host.shape, allow_ellipsis=False))
        if min(host[key].strides, default=0) >= 0:
            assert_array_equal(np.asarray(device[key]), host[key])
        else:
            with pytest.raises(NotImplementedError, match="negative strides"):
                device[key].copy_to_host()

    check()


def test_reading_one_element_costs_one_copy(cuda, copies):
    device = cuda.to_device(np.arange(100, dtype=np.int32))
    assert device[::-1][3] == 96
    assert copies()[1:] == [("DtoH", 4, False)]


def test_assignment_broadcasts_and_converts(cuda):
    host = np.zeros((3, 4), np.float32)
    device = cuda.to_device(host)
    for key, value in [((1, 2), 7), ((slice(None), 0), [1, 2, 3]), (slice(2, None), np.arange(4))]:
        device[key] = host[key] = value
    assert_array_equal(device.copy_to_host(), host)
    with pytest.raises(ValueError, match="size 2 to array axis 1 with dimension 4"):
        device[:] = [1, 2]


def test_reshape_shares_memory_and_transpose_does_not(cuda):
    host = np.arange(40 * 35).reshape(40, 35)
    device = cuda.to_device(host)
    transposed = device.T
    device.reshape(-1, 7)[0, 1] = -1
    assert device.ravel()[1] == -1
    assert_array_equal(transposed.copy_to_host(), host.T)
    with pytest.raises(NotImplementedError):
        device[:, ::2].ravel()


def test_copies_need_matching_arrays(cuda):
    device = cuda.device_array(4, np.float32)
    with pytest.raises(TypeError, match="incompatible dtype"):
        device.copy_to_device(np.zeros(4))
    with pytest.raises(ValueError, match="incompatible shape"):
        device.copy_to_host(np.zeros(5, np.float32))
    with pytest.raises(ValueError, match="non-contiguous"):
        cuda.to_device(np.zeros((4, 4))[:, 1])


def test_records_stay_on_the_device(cuda):
    points = cuda.to_device(np.zeros(2, POINT))
    points[1]["id"] = 5
    points[1]["xy"][0] = 2.5
    assert points[1]["id"] == 5
    assert points.copy_to_host()["xy"].tolist() == [[0, 0], [2.5, 0]]


def test_pinned_memory_is_pinned_only_while_it_lasts(cuda, copies):
    plain = np.zeros(8)
    cuda.to_device(cuda.pinned_array(8)[4:])
    with cuda.pinned(plain):
        cuda.to_device(plain)
    cuda.to_device(plain)
    assert [pinned for *_, pinned in copies()] == [True, True, False]


@pytest.mark.parametrize("maker", ["mapped_array", "managed_array"])
def test_kernels_use_host_visible_arrays_in_place(cuda, copies, maker):
    @cuda.jit
    def double(a):
        a[cuda.grid(1)] *= 2

    array = getattr(cuda, maker)(4, np.int32)
    array[:] = [1, 2, 3, 4]
    double[1, 2](array[2:])
    cuda.synchronize()
    assert array.tolist() == [1, 2, 6, 8]
    assert copies() == []
    assert not cuda.is_cuda_array(array + 1)


def test_memory_is_freed_with_its_last_view(cuda):
    context = cuda.current_context()
    view = cuda.device_array(1000, np.uint8)[10:]
    assert context.get_memory_info().total - context.get_memory_info().free == 1000
    del view
    assert context.get_memory_info().free == context.get_memory_info().total


def test_too_large_an_array_is_a_driver_error(cuda):
    with pytest.raises(cuda.cudadrv.driver.CudaAPIError, match="OUT_OF_MEMORY") as caught:
        cuda.device_array(1 << 40)
    assert caught.value.code == 2


def test_close_frees_device_memory(cuda):
    device = cuda.device_array(4)
    cuda.close()
    assert cuda.gpus.current is None
    with pytest.raises(cuda.cudadrv.driver.CudaAPIError, match="gone"):
        device.copy_to_host()


def test_the_eleventh_death_frees_the_batch_unless_cleanup_is_deferred(cuda):
    pending, arrays = cuda.current_context().deallocations, [cuda.device_array(1) for _ in range(23)]
    del arrays[:10]
    assert len(pending) == 10
    del arrays[0]
    assert len(pending) == 0
    with cuda.defer_cleanup():
        arrays.clear()
        pending.clear()
        assert len(pending) == 12


def test_a_view_of_another_dtype_shares_the_pointer(cuda):
    array = cuda.to_device(np.float32([1]))
    assert array.view(np.int32).gpu_data is array.gpu_data
    assert array.view(np.int32)[0] == 0x3F800000
