from collections import namedtuple

import numba
import numpy as np
import pytest
from numba.core.errors import NumbaPerformanceWarning

Pair = namedtuple("Pair", "values scale")


def store(out, value):
    out[0] = value


def test_host_arrays_go_there_and_back_unless_hinted(cuda, copies):
    @cuda.jit
    def add(a, b, c):
        c[0] = a[0] + b[0]
        a[0] = 0

    a, b, c = np.full(1, 2), np.full(2, 3), np.zeros(3, np.int64)
    add[1, 1](cuda.In(a), b, cuda.Out(c))
    assert (a[0], c[0]) == (2, 5)
    assert [copy[:2] for copy in copies()] == [("HtoD", 8), ("HtoD", 16), ("DtoH", 16), ("DtoH", 24)]


def test_tuples_and_records_are_arguments(cuda):
    @cuda.jit
    def scale(pair, record):
        record.total = pair.values[1] * pair.scale

    records = np.zeros(1, [("total", np.float64)])
    scale[1, 1](Pair(cuda.to_device(np.arange(3)), 2.5), records[0])
    assert records["total"][0] == 2.5


def test_each_set_of_types_is_compiled_once(cuda, runtime):
    kernel, out = cuda.jit(store), cuda.device_array(1)
    for value in (1, 2, 1.5, 2.5):
        kernel[1, 1](out, value)
    assert out[0] == 2.5
    assert [setup.ns for setup in runtime.host.setups if setup.what == "compiling store"] == [618e6, 89e6]
    assert runtime.profile(()).launches[0].signature == "store(float64[::1], int64)"


def test_a_list_of_signatures_converts_or_refuses(cuda):
    kernel = cuda.jit(["(float64[:], float32)", "(int64[:], int64)"])(store)
    out = np.zeros(1)
    kernel[1, 1](out, 0.1)
    assert out[0] == np.float32(0.1)
    with pytest.raises(TypeError, match="No matching definition"):
        kernel[1, 1](out, 1j)


def test_one_signature_reads_the_bytes_as_they_lie_and_warns(cuda, runtime):
    out = np.zeros(1, np.int32)
    cuda.jit("void(float32[:], float32)")(store)[1, 1](out, 1)
    assert out[0] == 0x3F800000
    assert [finding.kind for finding in runtime.profile(()).findings] == ["signature-mismatch"]


def test_forall_fills_the_device(cuda, launches):
    kernel, out = cuda.jit(store), cuda.device_array(1)
    kernel.forall(0)(out, 1)
    kernel.forall(3000)(out, 1)
    kernel.forall(3000, tpb=100)(out, 1)
    assert launches() == [("store", 3, 1024), ("store", 30, 100)]


def test_numbas_warnings_name_the_users_line(cuda, monkeypatch):
    monkeypatch.setattr(numba.config, "CUDA_LOW_OCCUPANCY_WARNINGS", 1)
    monkeypatch.setattr(numba.config, "CUDA_WARN_ON_IMPLICIT_COPY", 1)
    with pytest.warns(NumbaPerformanceWarning) as shown:
        cuda.jit(store)[2, 1](np.zeros(1), 1)
    assert [(str(each.message)[:11], each.filename) for each in shown] == [
        ("Grid size 2", __file__),
        ("Host array ", __file__),
    ]


@pytest.mark.parametrize(
    ("launch", "error", "words"),
    [
        (lambda kernel, out: kernel(out, 1), ValueError, "needs a number of blocks"),
        (lambda kernel, out: kernel[32](out, 1), ValueError, "needs a number of blocks"),
        (lambda kernel, out: kernel[10 / 4, 4](out, 1), TypeError, "a grid of 2.5"),
        (lambda kernel, out: kernel[1, 1](out), TypeError, "takes 2 arguments, not 1"),
        (lambda kernel, out: kernel[1, 1](out, value=1), TypeError, "by position"),
        (lambda kernel, out: kernel[1, 1](out, object()), ValueError, "cannot take"),
        (lambda kernel, out: kernel[1, 1](np.zeros(4)[::2], 1), ValueError, "gaps"),
        (lambda kernel, out: kernel[1, 2048](out, 1), Exception, "the limit is 1024"),
    ],
)
def test_a_bad_launch_says_why_and_where(cuda, launch, error, words):
    with pytest.raises(error) as caught:
        launch(cuda.jit(store), cuda.device_array(1))
    problem = caught.value.problem
    assert words in problem.message
    assert problem.advice
    assert problem.places[0].line == launch.__code__.co_firstlineno


def test_a_fault_is_raised_by_the_next_call(cuda, runtime):
    @cuda.jit
    def wild(out):
        out[1 << 30] = 1

    wild[1, 1](cuda.device_array(1))
    with pytest.raises(cuda.cudadrv.driver.CudaAPIError, match="ILLEGAL_ADDRESS"):
        cuda.synchronize()
    assert [finding.kind for finding in runtime.profile(()).findings] == ["out-of-bounds"]


def test_a_debug_kernel_raises_its_own_exception(cuda):
    @cuda.jit(debug=True, opt=False)
    def picky():
        if cuda.grid(1) == 37:
            raise KeyError("no")

    with pytest.raises(KeyError, match=r"tid=\[0, 0, 5\] ctaid=\[0, 0, 1\]: no"):
        picky[2, 32]()


def test_what_we_lack_says_so(cuda):
    with pytest.raises(NotImplementedError, match=r"gputui lacks cuda\.compile_ptx"):
        cuda.compile_ptx(store, ())
    with pytest.raises(ModuleNotFoundError) as missing:
        import numba.cuda.cudadrv.nvvm  # noqa: F401
    assert missing.value.problem.message == "gputui lacks the module numba.cuda.cudadrv.nvvm."
    with pytest.raises(AttributeError) as misspelt:
        cuda.synchronise()
    assert misspelt.value.problem.advice == "Did you mean synchronize?"
