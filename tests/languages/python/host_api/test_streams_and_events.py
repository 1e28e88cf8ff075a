import asyncio

import numpy as np
import pytest


@pytest.fixture
def long_copy(cuda):
    """Enqueues 64 MiB on a stream, which keeps the bus busy for over a millisecond."""
    host, device = cuda.pinned_array(1 << 26, np.uint8), cuda.device_array(1 << 26, np.uint8)
    return lambda stream, back=False: (device.copy_to_host if back else device.copy_to_device)(host, stream=stream)


def test_events_bracket_the_work_between_them(cuda, runtime, long_copy):
    stream, start, stop = cuda.stream(), cuda.event(), cuda.event()
    with runtime.clock:
        start.record(stream)
        long_copy(stream)
        stop.record(stream)
        assert not stop.query()
        with pytest.raises(cuda.cudadrv.driver.CudaAPIError, match="NOT_READY"):
            start.elapsed_time(stop)
        stop.synchronize()
    assert start.elapsed_time(stop) * 1e6 == pytest.approx(runtime.profile(()).copies[0].ns, abs=20_000)


@pytest.mark.parametrize("ordered", [False, True])
def test_streams_overlap_unless_an_event_orders_them(cuda, runtime, long_copy, ordered):
    up, down, sent = cuda.stream(), cuda.stream(), cuda.event()
    with runtime.clock:
        long_copy(up)
        sent.record(up)
        if ordered:
            sent.wait(down)
        long_copy(down, back=True)
    first, second = runtime.profile(()).copies
    assert (second.start >= first.start + first.ns) == ordered


def test_an_event_must_be_recorded(cuda):
    with pytest.raises(cuda.cudadrv.driver.CudaAPIError, match="never recorded"):
        cuda.event_elapsed_time(cuda.event(), cuda.event())


def test_callbacks_and_futures_get_their_stream(cuda):
    stream, calls = cuda.stream(), []
    stream.add_callback(lambda *arguments: calls.append(arguments), "token")

    async def wait():
        return await stream.async_done()

    assert asyncio.run(wait()) is stream
    assert calls == [(stream, 0, "token")]


def test_profile_stop_leaves_work_out(cuda, copies):
    cuda.profile_stop()
    cuda.to_device(np.zeros(1))
    with cuda.profiling():
        cuda.to_device(np.zeros(2))
    assert copies() == [("HtoD", 16, False)]
