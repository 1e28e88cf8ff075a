"""The second tier, reuse, several cores and the cache of code give the results and figures of a plain run."""

import random
import struct

import numpy as np
import pytest

from gputui.device.catalog import load_device
from gputui.executor import code_cache
from gputui.executor.dialect import CUDA_C
from gputui.executor.kernel import LaunchConfig
from gputui.languages.cuda_c.toolchain import build
from gputui.runtime.errors import KernelFault
from gputui.runtime.settings import Settings
from gputui.runtime.work import Copy, Launch, Memset

WORDS = 1 << 17
INDICES = [
    "i",
    "i + 3",
    "i / 8",
    "i / 32",
    "2 * i",
    "33 * i",
    "n - i",
    "i ^ 5",
    "t % 16 + t / 16 * 512 + b",
    "7",
    "a[i] >> 4",
]
TYPES = ["char", "short", "int", "long long", "int2", "int4"]
GUARDS = ["true", "true", "t % 32 < 20", "t % 32 > 0", "b % 7 != 3", "(a[i] & 3) != 0"]
HEAD = 'extern "C" __global__ void %s(int* a, int* c, int n) {'
HEAD += "unsigned t = threadIdx.x, b = blockIdx.x, i = b * 64 + t;"


def random_kernel(seed):
    pick = random.Random(seed).choice
    lines = [HEAD % "k", "__shared__ int4 tile[64]; tile[t] = {a[i], 1, 2, 3}; __syncthreads(); int sum = 0;"]
    for _ in range(4):
        array, count = pick([("a", 4096), ("a", 4096), ("tile", 64)])
        value = f"(({pick(TYPES)}*){array})[unsigned({pick(INDICES)} + k * {pick([0, 1, 64])}) % {count}]"
        lines.append(f"for (int k = 0; k < n % 5; k++) if ({pick(GUARDS)}) {{ auto x = {value};")
        lines.append("sum = sum * 3 + *(char*)&x + ((char*)&x)[sizeof x - 1]; }")
    return "\n".join([*lines, f"if ({pick(GUARDS)}) c[{pick(['i', '2 * i', 'i ^ 5'])}] = sum; }}"])


class Bench:
    def __init__(self, gpu, source, kind="device"):
        self.runtime = runtime = gpu.runtime
        [module] = build("speed.cu", source + "\nint main() {}", Settings(device=load_device()), print).modules
        loaded = runtime.load(module.ir, CUDA_C)
        self.kernels = {name: loaded.kernel(name, name, name) for name in module.kernels}
        self.arrays = [runtime.heap.allocate(4 * WORDS, kind) for _ in range(3)]
        self.arrays[0].data[:] = np.random.default_rng(0).integers(0, 256, 4 * WORDS)
        for kernel in self.kernels.values():
            kernel.tiers.has_more = False

    def submit(self, work):
        with self.runtime.api("submit", None):
            return self.runtime.submit(self.runtime.default_stream, work)

    def launch(self, name, source=0, target=1, n=4099, blocks=600):
        parameters = struct.pack("QQi", self.arrays[source].address, self.arrays[target].address, n)
        return self.submit(Launch(self.kernels[name], LaunchConfig((blocks, 1, 1), (64, 1, 1)), parameters)).outcome

    def contents(self):
        return [each.data.tobytes() for each in self.arrays]


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 24))])
def test_the_tiers_agree_on_random_accesses(make_gpu, seed):
    device, kind = ["h100", "h100", "c2050", "k40"][seed % 4], "managed" if seed % 8 == 1 else "device"
    first, second = (Bench(make_gpu(device), random_kernel(seed), kind) for _ in range(2))
    second.kernels["k"].tiers.promote(at_any_size=True)
    assert first.launch("k")[:4] == second.launch("k")[:4]
    assert first.contents() == second.contents()


@pytest.mark.parametrize("index", ["i + n", "n - 4 * i", "b == 500 && t == 40 ? -1 : i"])
def test_the_second_tier_faults_where_the_first_does(make_gpu, index):
    messages = []
    for tier in (1, 2):
        bench = Bench(make_gpu(strict_bounds=True), HEAD % "k" + f"c[i] = a[int({index})]; }}")
        bench.kernels["k"].tiers.promote(at_any_size=tier == 2)
        with pytest.raises(KernelFault) as fault:
            bench.launch("k", n=100_001)
        messages.append(fault.value.problem.message)
    assert messages[0] == messages[1]


STEPS = {
    "plain": "c[i] = a[i] + n;",
    "grows": "c[i] += a[i];",
    "settles": "c[i] = c[i] * (n < 0) + a[i] % 7;",
    "counts": "atomicAdd(c + a[i] % 64u, 1);",
}
SOURCE = "\n".join(HEAD % name + body + "}" for name, body in STEPS.items())


@pytest.mark.parametrize("seed", range(4))
def test_reuse_changes_no_result_and_no_time(make_gpu, seed):
    runs = []
    for reuses in (True, False):
        bench, draw, seen = Bench(make_gpu(reuses_launches=reuses), SOURCE), random.Random(seed), []
        for _ in range(25):
            name, (source, target), n = draw.choice(list(STEPS)), draw.sample(range(3), 2), draw.randrange(2)
            for _ in range(draw.choice([1, 2, 6])):
                seen += [bench.launch(name, source, target, n, blocks=40)[:4], hash(tuple(bench.contents()))]
                part = draw.choice(bench.arrays).data[400:404]
                if (event := draw.randrange(8)) == 0:
                    bench.submit(Memset(part, draw.randrange(9), blocking=True))
                elif event == 1:
                    bench.submit(Copy("HtoD", part, np.full(4, draw.randrange(9), np.uint8), 4, False, True))
        runs.append(seen)
    assert runs[0] == runs[1]


@pytest.mark.parametrize(
    ("name", "kind", "runs"),
    [("plain", "device", 1), ("settles", "device", 2), ("grows", "device", 9), ("plain", "managed", 9)],
)
def test_only_a_settled_launch_is_skipped(make_gpu, name, kind, runs):
    bench = Bench(make_gpu(), SOURCE, kind)
    for _ in range(9):
        bench.launch(name)
    assert bench.arrays[1].writes == runs


@pytest.mark.parametrize(
    ("body", "combines"),
    [
        ("atomicAdd(c + a[i] % 9999u, a[i]);", True),
        ("atomicMin(c + a[i] % 64u, a[i]);", True),
        ("atomicSub(c + t, 3);", True),
        ("a[i] = atomicAdd(c, 1);", False),
        ("atomicAdd((float*)c, a[i]);", False),
        ("atomicAdd(c, 1); atomicMax(c, a[i]);", False),
        ("atomicAdd(c + i, 1); a[i] = c[i];", False),
    ],
)
def test_atomics_use_every_core_only_where_order_cannot_show(make_gpu, body, combines):
    one, four = (Bench(make_gpu(cores=cores), HEAD % "k" + body + "}") for cores in (1, 4))
    assert four.kernels["k"].runs_in_order != combines
    for target in (1, 0):  # Given one array twice, it falls back to one core.
        assert one.launch("k", 0, target)[:4] == four.launch("k", 0, target)[:4]
        assert one.contents() == four.contents()


def test_code_is_kept_made_again_if_damaged_and_evicted(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache.folders, "cache", lambda: tmp_path)
    assert [code_cache.cached(lambda made=made: made, "key") for made in (b"first", b"second")] == [b"first"] * 2
    [file] = (tmp_path / "kernels").iterdir()
    file.write_bytes(file.read_bytes()[:-1])
    assert code_cache.cached(lambda: b"third", "key") == b"third"
    code_cache.evict(most_bytes=10)
    assert code_cache.find("key") is None
