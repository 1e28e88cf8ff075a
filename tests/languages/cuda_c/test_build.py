"""The toolchain: what it accepts, what it says about the rest, and what it keeps."""

import errno
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from gputui import limits
from gputui.builds.gathering import Gathered
from gputui.device.catalog import load_device
from gputui.files.source import Source, read_source
from gputui.languages.cuda_c.toolchain import KernelInfo, build, builder, cache, compiling, failures, link, zig
from gputui.languages.cuda_c.toolchain.repairs import repaired
from gputui.languages.cuda_c.toolchain.sources import write_overlay
from gputui.problem import Refusal
from gputui.runtime.settings import BuildOptions, Settings

MAIN = "int main() { return 0; }\n"
KERNEL = "__global__ void k(int *p) { *p = 1; }\n"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def built(text, report=lambda problem: None, **options):
    return build("a.cu", textwrap.dedent(text), Settings(device=load_device(), build=BuildOptions(**options)), report)


def problems_of(text, **options):
    problems = []
    with pytest.raises(Refusal) as refusal:
        built(text, problems.append, **options)
    return [*problems, refusal.value.problem]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k << <1, 10 >> > (p);", "k <<< 1, 10 >>>  (p);"),
        ("k<T> < < < a >> 1,\n b >\n> >(p);", "k<T> <<<   a >> 1,\n b >>>\n (p);"),
        (
            "void main() { if (x) { return; } }\nvoid f() { return; }",
            "int main() { if (x) { return 0; } }\nvoid f() { return; }",
        ),
        ("#include <a.h>\nmain(void)\n{}", "#include <a.h>\nint main(void)\n{}"),
        ('#include "..\\common\\book.h"', '#include "../common/book.h"'),
        ("__shared__ __device__ int a;", "__shared__  int a;"),
        ("__device__ __shared__ int a;", " __shared__ int a;"),
        ('asm("mov.u32 %0, %tid.x;"\n : "=r"(x));', 'asm("mov.u32 %0, %%tid.x;"\n : "=r"(x));'),
        ("#include <Windows.h>", "#include <windows.h>"),
        ("\n%%writefile add.cu\nint x;", "\n\nint x;"),
    ],
)
def test_repairs(text, expected):
    assert repaired(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        'puts("k << <1, 1 >> >()"); // void main() { k << <1, 1 >> >(); }',
        "friend S &operator<< <A<B<T>> >(S &, T);",
        "int\nmain() { return 0; }",
        '// asm("mov.u32 %0, %%laneid;" : "=r"(x));',
        "struct Plain { int x; };\n__global__ void k() { __shared__ Plain tile[4]; }",
        "#pragma unroll 4\n// why\nfor (;;) {}",
    ],
)
def test_good_code_is_left_alone(text):
    assert repaired(text) == text


def test_kernels_get_their_names_and_bounds():
    [module] = built("""
        namespace n { template <class T, unsigned B> __global__ void reduce(const T *, int) {} }
        static __global__ void __launch_bounds__(128, 2) bounded(float4 *, int (*)[3]) {}
        extern "C" __global__ void plain(int) {}
        int main() { n::reduce<float, 64><<<1, 1>>>(0, 0); bounded<<<1, 1>>>(0, 0); }
    """).modules
    assert set(module.kernels.values()) == {
        KernelInfo("reduce", "void n::reduce<float, 64u>(float const*, int)"),
        KernelInfo("bounded", "bounded(float4*, int (*) [3])", 128),
        KernelInfo("plain", "plain"),
    }


def test_old_and_loose_code_runs_without_the_cplusplus_library(gputui, write_program):
    program = write_program(
        """
        #include <stdio.h>
        #define SIZE "size"
        struct Timer { int *p; Timer() : p(new int[2]) {} ~Timer() { delete[] p; puts("freed"); } };
        int forgets(int x) throw(int) { if (x) return 1; }
        __global__ void k(int *p) {
            #pragma unroll
            *p = 0;
        #ifdef __CUDA_ARCH__
            *p = __CUDA_ARCH__;
        #endif
        }
        void main() {
            static Timer timer;
            register int n = 3;
            char *name = "old";
            unsigned sizes[] = {n, 2.5}, *d;
            cudaMalloc(&d, 4);
            k << <1, 1 >> > ((int *)d);
            cudaMemcpy(sizes, d, 4, cudaMemcpyDeviceToHost);
            forgets(0);
            #pragma omp parallel for
            for (int i = 0; i < 2; i++) printf("%s "SIZE" %u\\n", name, sizes[i] + (int)sqrt(0.0) + atoi("0"));
            return;
        }
        """,
        "old.cu",
    )
    done = gputui("run", program)
    assert (done.returncode, done.stdout) == (0, "old size 900\nold size 2\nfreed\n"), done.stderr
    assert "[openmp-ignored]" in done.stderr and "-fopenmp" in done.stderr
    assert "old.cu:4: warning: Non-void function" in done.stderr
    library = build(program, program.read_text(), Settings(device=load_device()), lambda problem: None).library
    assert b"__cxa_throw" not in library.read_bytes()


def test_shared_objects_and_reads_of_special_registers_run(gputui, write_program):
    text = """
        struct Pair { int a = 1, b = 2; };
        __global__ void k() {
            __shared__ Pair pairs[2];
            __device__ __shared__ int unused;
            asm("mov.u32 %0, %laneid;" : "=r"(pairs[threadIdx.x].b));
            __syncthreads();
            if (!threadIdx.x) printf("%d %d\\n", pairs[1].b, (int)sizeof pairs);
        }
        int main() { k<<<1, 2>>>(); cudaDeviceSynchronize(); }
    """
    done = gputui("run", write_program(text, "a.cu"))
    assert (done.returncode, done.stdout) == (0, "1 16\n"), done.stderr


def test_beginners_errors_get_a_next_step():
    problems = problems_of(f"""{KERNEL}
        __global__ void g(int *a, float *f) {{
            a[threadIdx] = 1;
            atomicAdd(a[0], 1);
            atomicMax(f, 1.f);
        }}
        int main() {{
            int *d;
            cudaMalloc(d, 32);
            k<<1, 8>>(d);
            cudaMemcpy(d, d, 32);
        }}
    """)
    advice = " ".join(problem.advice for problem in problems)
    for words in ("Add .x", "takes an address", "integers only", "&pointer", "three brackets", "direction"):
        assert words in advice


def test_options_headers_and_further_files_however_saved(gputui, tmp_path):
    folder = tmp_path / "实验 一"
    (folder / "my headers").mkdir(parents=True)
    header = (
        '#pragma once\r\n// 启动内核\r\ninline void go(int *p) { k << <1, 1 >> > (p); }\r\n#define WORD "结果正确"\r\n'
    )
    (folder / "my headers" / "go.cuh").write_bytes(header.encode("gbk"))
    (folder / "in c.c").write_bytes("int from_c(void) { int new = N; return new; }\n".encode("utf-16"))
    (folder / "more.cpp").write_bytes("int from_cpp() { return FLAG; }\r".encode("utf-8-sig"))
    (folder / "向量 加.CU").write_text(
        textwrap.dedent("""
            __global__ void k(int *p) { *p = N * x; }
            #include <go.cuh>
            #include "my headers/go.cuh"
            extern "C" int from_c(void);
            int from_cpp();
            int main(int argc, char **argv) {
                int *p, got;
                cudaMalloc(&p, 4);
                go(p);
                cudaMemcpy(&got, p, 4, cudaMemcpyDeviceToHost);
                printf("%s %d %d %d %s\\n", WORD, got, from_c(), from_cpp(), argv[1]);
            }
        """),
        encoding="utf-16",
    )
    options = ["-DN=7", "-D", "x=2", "-DFLAG", "-I", "my headers", "--with", "in c.c", "--with", "more.cpp"]
    done = gputui("run", *options, "向量 加.CU", "other.cpp", cwd=folder)
    assert (done.returncode, done.stdout) == (0, "结果正确 14 7 1 other.cpp\n"), done.stderr


SIMPLIFIED = "// 把两个向量相加，然后检查结果是否正确\n", "计算结果正确"  # noqa: RUF001
TRADITIONAL = "// 把兩個向量相加，然後檢查結果是否成功\n", "計算成功"  # noqa: RUF001
"""In Big5, the second byte of 功 is a backslash, which would join the next line to a comment or escape a quote."""


@pytest.mark.parametrize(
    ("encoding", "newline", "words"),
    [
        ("utf-8-sig", "\r\n", SIMPLIFIED),
        ("utf-8", "\r", SIMPLIFIED),
        ("utf-16", "\r\n", SIMPLIFIED),
        ("utf-16-be", "\n", SIMPLIFIED),
        ("utf-32", "\n", SIMPLIFIED),
        ("gbk", "\r\n", SIMPLIFIED),
        ("big5", "\r\n", TRADITIONAL),
    ],
)
def test_clang_is_shown_the_clean_text_however_files_were_saved(tmp_path, encoding, newline, words):
    comment, word = words
    texts = {
        "程序 1.CU": f'{comment}#include "a.h"\n#define TWICE(x) \\\n\t(2 * x)\nchar a[] = "{word}";\n',
        "头 文件/a.h": f'#pragma once\n{comment}#include "b.cuh"\n',
        "头 文件/b.cuh": f'{comment}char b[] = "{word}";\n',
    }
    (tmp_path / "头 文件").mkdir()
    for name, text in texts.items():
        data = text.replace("\n", newline).encode(encoding)
        (tmp_path / name).write_bytes(data)
    sources = Gathered(read_source("程序 1.CU"), BuildOptions(include_folders=("头 文件",)))
    write_overlay(sources.unit, tmp_path)
    shown = [(tmp_path / f"{number}.txt").read_bytes().decode() for number in range(len(texts))]
    assert shown == list(texts.values())
    doubted = [os.path.basename(doubt.places[0].file) for doubt in sources.doubts()]
    assert doubted == (["程序 1.CU", "b.cuh"] if encoding in ("gbk", "big5") else [])


@pytest.mark.parametrize(
    ("text", "kind", "line", "words"),
    [
        (f"{KERNEL}int main() {{\n int a = 1\n}}", "compile-error", 3, "Expected ';'"),
        ("__global__ void k(char *p) {\n atomicAdd(p, 1); }", "compile-error", 2, "atomicAdd"),
        (
            "#include <algorithm>\nstruct S {} s[2];\nint main() { std::max_element(s, s + 2); }",
            "compile-error",
            3,
            "operands",
        ),
        ("int f();\n__global__ void k() { f(); }", "compile-error", 2, "Mark yours __device__"),
        ('\n#include "gone.h"', "missing-header", 2, "gone.h"),
        ("// \uff08\nint main\uff08) {}", "pasted-character", 2, "Replace it with ("),
        ("int main() {\nputs(\u201ca\uff0cb\u201d); }", "pasted-character", 2, 'Replace it with "'),
        ("int main() {\n\u00a0 return 0; }", "pasted-character", 2, "no-break space"),
        ("\n#include <cusparse.h>", "not-supported", 2, "cuSPARSE"),
        ('#include "cudnn.h"', "not-supported", 1, "cuDNN"),
        (f"extern __device__ int f();\n__global__ void k() {{ f(); }}\n{MAIN}", "link-error", 1, "never defined"),
        ("__global__ void k();\nint main() { k<<<1, 1>>>(); }", "link-error", 1, "never defined"),
        ("\nint f(int);\nint main() { return f(1); }", "link-error", 2, "f(int) is used but never defined"),
    ],
)
def test_errors_name_the_users_line(text, kind, line, words):
    problems = problems_of(text)
    first = problems[0]
    assert (first.kind, os.path.relpath(first.places[0].file), first.places[0].line) == (kind, "a.cu", line), problems
    assert words in f"{first.message} {first.advice}"
    assert "ziglang" not in str(problems) and "cuda_c" not in str(problems)


def test_errors_without_a_line():
    assert [problem.kind for problem in problems_of(KERNEL)] == ["no-main"]
    assert problems_of(MAIN, further_files=("b.cpp",))[0].kind == "missing-file"


MACROS = "#define A0 1 +\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40)) + "int x = A40 1;"
INCLUDES = '#if __INCLUDE_LEVEL__ < 40\n#include "a.cu"\n#include "a.cu"\n#endif'


@pytest.mark.parametrize(
    ("text", "limit", "value", "words"),
    [(MACROS, "COMPILE_BYTES", 200 << 20, "200 MiB of memory"), (INCLUDES, "COMPILE_SECONDS", 1, "1 s of CPU")],
    ids=["macros", "includes"],
)
def test_code_that_explodes_is_refused(monkeypatch, text, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    [problem] = problems_of(text)
    assert problem.kind == "too-large" and words in problem.message


def test_static_arrays_have_a_limit():
    [problem] = problems_of("__device__ float c[30000000000]; int after;\nint main() { return after; }")
    assert problem.kind == "too-large" and "2 GB" in problem.message


def test_a_full_disk_is_named(monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(compiling, "write_overlay", fail)
    assert [problem.kind for problem in problems_of(MAIN)] == ["disk-full"]
    assert failures.broken("LLVM ERROR: out of memory").kind == "out-of-memory"


def test_a_missing_compiler_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(Refusal) as refusal:
        zig.executable.__wrapped__()
    assert refusal.value.problem.advice.endswith('-m pip install "gputui[cuda-c]"')


def test_only_a_change_causes_a_rebuild(tmp_path, monkeypatch):
    (tmp_path / "outer.h").write_text('#include "inner.h"')
    (tmp_path / "inner.h").write_text("#define VALUE 111")
    text = '#include "outer.h"\n__global__ void k(int *p) { *p = VALUE; }\nint main() { cudaThreadSynchronize(); }'
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(built, [text, text])
    assert first.library == second.library

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", None)
        notes = []
        assert built(text, notes.append).library == first.library
    assert [(note.kind, note.places[0].line) for note in notes] == [("dropped-name", 3)]

    (tmp_path / "inner.h").write_text("#define VALUE 222")
    changed = built(text)
    assert "store i32 222" in changed.modules[0].ir

    size = changed.library.stat().st_size
    changed.library.write_bytes(b"")
    assert built(text).library.stat().st_size == size


def test_the_cache_drops_what_is_oldest_and_abandoned(tmp_path, monkeypatch):
    monkeypatch.setattr(cache.folders, "cache", lambda: tmp_path)
    monkeypatch.setattr(cache, "MOST_BYTES", 250)
    monkeypatch.setattr(cache, "EVICTION_SECONDS", 0)
    (tmp_path / "builds" / "draft-killed").mkdir(parents=True)
    os.utime(tmp_path / "builds" / "draft-killed", (0, 0))
    for when, key in enumerate("abc"):
        with cache.draft() as folder:
            (folder / "file").write_bytes(bytes(100))
            os.utime(cache.keep(folder, key), (when, when))
        cache.find("a")
    with pytest.raises(KeyboardInterrupt), cache.draft():
        raise KeyboardInterrupt
    assert sorted(os.listdir(tmp_path / "builds")) == ["a", "c"]


EVERYDAY_PROGRAM = """
    #include <stdio.h>
    #include <sys/time.h>
    #include <time.h>
    #include <unistd.h>
    #include <windows.h>
    __constant__ float scale;
    struct Flags { char a : 3; int b : 7; };
    #ifdef _WIN32
    static_assert(sizeof(Flags) == 8, "both sides must lay it out as Windows does");
    #endif
    __global__ void k(float *p) { p[threadIdx.x] = sqrtf(scale) + clock(); printf("%d\\n", threadIdx.x); }
    struct Timer { clock_t start = clock(); ~Timer() { printf("%ld\\n", (long)(clock() - start)); } };
    int main() {
        Timer timer;
        float *p, *host = new float[4];
        timeval now;
        gettimeofday(&now, NULL);
        cudaMalloc(&p, 16);
        k<<<1, 4>>>(p);
        cudaMemcpy(host, p, 16, cudaMemcpyDeviceToHost);
        exit(host[0] > 0);
    }
"""
OTHER_PLATFORMS = {"aarch64-macos.12.0": b"\xcf\xfa\xed\xfe\x0c\0\0\x01", "x86_64-windows-gnu": b"\x64\x86"}
"""How an object file begins on each."""


@pytest.mark.parametrize("target", OTHER_PLATFORMS)
def test_host_code_compiles_for_other_platforms(target, tmp_path):
    text = "#include <chrono>\n#include <iostream>\n#include <vector>\n" + EVERYDAY_PROGRAM
    units = [Gathered(Source("a.cu", text), BuildOptions()).unit]
    [sides] = compiling.compile_units(units, compiling.Variant(target, (9, 0)))
    shim, small_runtime = link.our_objects(target, compiling.fingerprint())
    for file in (*builder.host_objects(units, [sides["host"]], target), *shim, small_runtime):
        assert file.read_bytes().startswith(OTHER_PLATFORMS[target])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "magic"), [("aarch64-macos.12.0", b"\xcf\xfa\xed\xfe"), ("x86_64-windows-gnu", b"MZ")]
)
def test_host_code_links_for_other_platforms(target, magic):
    result = build("a.cu", EVERYDAY_PROGRAM, Settings(device=load_device()), print, target=target)
    assert result.library.read_bytes().startswith(magic)
    assert [kernel.signature for kernel in result.modules[0].kernels.values()] == ["k(float*)"]


@pytest.mark.parametrize("name", ["a.cu", "a.cpp"])
def test_what_builds_on_linux_builds_for_a_mac(name):
    text = """
        #include <malloc.h>
        #include <stdint.h>
        #include <cuda_runtime.h>
        uint narrow; ulong wide; ushort small;
        #ifdef __CUDACC__
        size_t least(uint64_t a, size_t b) { return min(a, b) + max(b, a); }
        #endif
        int main() { free(malloc(1)); }
    """
    unit = Gathered(Source(name, text), BuildOptions()).unit
    [sides] = compiling.compile_units([unit], compiling.Variant("aarch64-macos.12.0", (9, 0)))
    assert "_main:" in sides["host"].text()
