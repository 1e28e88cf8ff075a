"""What the device says of itself, its limits, and advice for mistakes on the host."""

import numpy as np
import pytest

from gputui.languages.python.next_steps import next_step


def test_every_attribute_that_the_enums_list_can_be_read(cuda):
    enums, device = cuda.cudadrv.enums, cuda.get_current_device()
    values = {name: getattr(device, name.removeprefix("CU_DEVICE_ATTRIBUTE_")) for name in enums.__all__}
    assert enums.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT == 16
    assert values["CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT"] == 132
    assert (device.MAX_BLOCK_DIM_Z, device.L2_CACHE_SIZE, device.GLOBAL_MEMORY_BUS_WIDTH) == (64, 50 << 20, 5120)
    assert device.MAX_THREADS_PER_MULTI_PROCESSOR == device.MAX_THREADS_PER_MULTIPROCESSOR == 2048
    assert device.COMPUTE_CAPABILITY == (9, 0)


@pytest.mark.parametrize("maker", ["device_array", "pinned_array", "mapped_array", "managed_array"])
def test_too_much_memory_is_cudas_own_error(cuda, maker):
    with pytest.raises(cuda.cudadrv.driver.CudaAPIError, match="CUDA_ERROR_OUT_OF_MEMORY"):
        getattr(cuda, maker)(1 << 60, np.uint8)
    assert getattr(cuda, maker)(8).shape == (8,)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("device + 1", "cannot compute with a device array"),
        ("device.sum()", "cannot compute with a device array"),
        ("np.zeros(2).copy_to_host()", "is on the host"),
        ("kernel[1, 1][device]", "kernel[blocks, threads](arguments)"),
        ("kernel[1, 1, 64](device)", "Streams go here"),
        ("cuda.device_array(2, cuda.float32)", "np.float32"),
        ("cuda.device_array(np.zeros(2))", "device_array_like"),
        ("cuda.threadIdx.x", "@cuda.jit"),
        ("cuda.grid(1)", "@cuda.jit"),
    ],
)
def test_a_mistake_on_the_host_has_a_next_step(cuda, mistake, words):
    scope = {"cuda": cuda, "np": np, "device": cuda.device_array(2), "kernel": cuda.jit(lambda a: None)}
    with pytest.raises((TypeError, AttributeError, NotImplementedError)) as raised:
        eval(mistake, scope)
    assert words in next_step(f"{raised.typename}: {raised.value}")
