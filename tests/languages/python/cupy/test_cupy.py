import json
from pathlib import Path

import pytest

SCALE = """
    import cupy as cp
    n = 64
    source = r'''
    extern "C" __global__ void scale(float* v, float by) {
        int i = threadIdx.x;
        BODY;
    }'''
    v = cp.ones(n, DTYPE)
    cp.RawKernel(source, "scale")((1,), (n,), (v, cp.float32(2)))
    print(v.sum())
"""


def scale(body="v[i] *= by", dtype="cp.float32"):
    return SCALE.replace("BODY", body).replace("DTYPE", dtype)


@pytest.fixture
def profile(gputui, write_program, tmp_path):
    def run(text):
        done = gputui("prof", "--json", tmp_path / "out.json", write_program(text))
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "out.json").read_text(encoding="utf-8")), done

    return run


@pytest.mark.parametrize("seed", [1, 2])
def test_array_operations_agree_with_numpy(gputui, seed):
    done = gputui("run", Path(__file__).with_name("against_numpy.py"), seed)
    assert done.stdout == "compared True\n", done.stderr


def test_operations_are_estimates_under_cupys_names_and_views_launch_nothing(profile):
    document, done = profile("""
        import cupy as cp
        a = cp.ones((512, 512), cp.float32)
        b = a.T[1:].reshape(511, 512)[None]
        (a * 2).sum()
    """)
    assert [(each["kernel"], each["place"]["line"]) for each in document["launches"]] == [
        ("cupy_fill", 2),
        ("cupy_multiply__float32_int_float32", 4),
        ("DeviceReduceKernel", 4),
        ("DeviceReduceSingleTileKernel", 4),
    ]
    assert "cupy_fill [CuPy estimate]" in done.stderr


def test_arrays_pass_to_and_from_numba_with_no_copy(profile):
    document, done = profile("""
        import cupy as cp
        from numba import cuda, vectorize
        @cuda.jit
        def double(v):
            v[cuda.grid(1)] *= 2
        ours = cp.arange(64.0)
        double[1, 32](ours[::2])
        vectorize(["f8(f8)"], target="cuda")(lambda x: x + 1)(ours, out=ours)
        theirs = cuda.as_cuda_array(ours)
        cp.asarray(theirs)[3] = -1
        print(theirs.copy_to_host()[:4])
    """)
    assert done.stdout == "[ 1.  2.  5. -1.]\n"
    assert [each["direction"] for each in document["copies"]] == ["DtoH"]


def test_a_kernel_strings_costs_lie_on_its_own_lines(profile):
    document, done = profile(scale())
    assert done.stdout == "128.0\n"
    assert {5, 6} <= {line["place"]["line"] for line in document["analyses"][0]["lines"]} <= {4, 5, 6, 7}


@pytest.mark.parametrize(
    ("command", "text", "expected"),
    [
        ("run", scale("v[i] *= bye"), "program.py:6: error: Use of undeclared identifier 'bye'"),
        ("check", scale("v[0] += by"), "program.py:6: error"),
        ("check", scale("v[i + 1] = by"), "[out-of-bounds]"),
        ("run", scale().replace('extern "C" ', ""), 'Write extern "C" before it'),
        ("run", "import cupy\n\ncupy.vectorize(abs)", "program.py:3: error: gputui's CuPy lacks cupy.vectorize."),
        ("run", "import cupyx.scipy.sparse", "program.py:1: error: gputui's CuPy lacks the module cupyx.scipy.sparse"),
        ("run", "import cupy\ncupy.zeroes(3)", "Did you mean zeros?"),
        (
            "run",
            "import cupy, numpy\nnumpy.asarray(cupy.ones(3))",
            "program.py:2: error: TypeError: A CuPy array is on",
        ),
        ("run", "import cupy, numpy\ncupy.ones(3) + numpy.ones(3)", "Send it first, with cupy.asarray."),
        ("run", "import cupy\ncupy.empty(1 << 40)", "program.py:2: error: Out of memory"),
        ("check", "import cupy\nprint((cupy.empty(9) + 1).sum())", "[uninitialized-global]"),
        ("run", "import pycuda", "uses PyCUDA, which needs a real GPU"),
        (
            "run",
            'import cupy\nk = cupy.ElementwiseKernel("T x", "T y",\n"y = x +* nope")\nk(cupy.ones(3))',
            "program.py:3: error: Use of undeclared identifier 'nope'",
        ),
    ],
)
def test_mistakes_are_told_at_their_lines(gputui, write_program, command, text, expected):
    done = gputui(command, write_program(text))
    assert done.returncode == 1 and expected in done.stderr and "Traceback" not in done.stderr, done.stderr


def test_an_array_of_the_wrong_type_is_pointed_out(gputui, write_program):
    done = gputui("run", write_program(scale(dtype="float")))
    assert "program.py:9: warning: scale takes float* v, and is given float64" in done.stderr


def test_a_kernel_string_needs_the_compiler(gputui, write_program):
    done = gputui("run", write_program("import sys; sys.modules['ziglang'] = None\n" + scale().replace("\n    ", "\n")))
    assert "program.py:11: error: CUDA C needs a compiler" in done.stderr, done.stderr


def test_streams_overlap_and_benchmark_sees_both_sides(gputui, write_program):
    program = write_program("""
        import cupy as cp, cupyx
        from cupyx.profiler import benchmark
        host, a = cupyx.zeros_pinned(1 << 22), cp.ones((2048, 2048), cp.float32)
        there, copier = cp.empty(1 << 22), cp.cuda.Stream(non_blocking=True)
        def step(stream):
            there.set(host, stream=stream)
            a @ a
            cp.cuda.get_current_stream().wait_event(stream.record())
        apart, together = (benchmark(step, (each,), n_repeat=2, n_warmup=1) for each in (cp.cuda.Stream.null, copier))
        print(apart.gpu_times.mean() / together.gpu_times.mean(), apart.gpu_times.mean() / apart.cpu_times.mean())
    """)
    gain, waiting = map(float, gputui("run", program).stdout.split())
    assert 1.3 < gain < 2 and waiting > 1.5


def test_advice_speaks_cupy(profile):
    _, done = profile("""
        import time, cupy as cp
        a = cp.ones(1 << 24)
        a + a
        cp.cuda.Device().synchronize()
        start = time.perf_counter()
        a + a
        print(time.perf_counter() - start)
    """)
    assert "Call cupy.cuda.Device().synchronize() before" in done.stderr
