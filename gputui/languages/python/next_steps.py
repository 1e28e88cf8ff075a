"""Advice for the exceptions that beginners meet on the host, whose own words give only the cause."""

import re

_ADVICE = {
    r"'DeviceNDArray' (and|object)|(:|and) 'DeviceNDArray'": (
        "The host cannot compute with a device array. Use a kernel, or call copy_to_host() and work on the copy."
    ),
    r"ndarray' object has no attribute 'copy_to_": "This array is on the host. cuda.to_device makes a device one.",
    r"'NoneType' object has no attribute 'copy_to_host'": "A launch returns nothing. Copy back the array it wrote.",
    r"'ConfiguredKernel' object|<<: 'CUDADispatcher'": "Launch a kernel as kernel[blocks, threads](arguments).",
    r"Expected a Stream object": "Streams go here: kernel[blocks, threads, stream, bytes], to_device(array, stream).",
    r"incompatible (dtype|shape|strides)": "A copy converts nothing. Give both arrays the same dtype, shape and order.",
    r"Cannot interpret '(u?int|float|complex)\d+' as a data": "On the host, give NumPy's type, such as np.float32.",
    r"shape must be an integer": "Give a size or a shape. For an array, use to_device or device_array_like.",
    r"cannot be (called|read) from host code": "Move this line into a function that has @cuda.jit above it.",
    r"^RecursionError": "Look for a recursion that never ends, or use a loop.",
}


def next_step(message: str) -> str:
    """`message` is the exception's class, a colon and its text. Most have no advice."""
    return next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, message)), "")
