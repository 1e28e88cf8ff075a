"""nvcc and the host compilers, as a Makefile drives them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gputui.builds.flags import NVCC, read_flags
from gputui.builds.options import BuildOptions
from gputui.problem import Refusal

MAIN = """
    #include <stdio.h>
    #include "twice.h"
    static __global__ void k(int *p) { *p = twice(VALUE); }
    void other(int *);
    int main(int argc, char **argv) {
        int *p;
        cudaMallocManaged(&p, 8);
        k<<<1, 1>>>(p);
        other(p + 1);
        cudaDeviceSynchronize();
        printf("%d %d %s\\n", p[0], p[1], argv[argc - 1]);
        return 3;
    }
"""
FILES = {
    "main.cu": MAIN,
    "twice.h": "__device__ int twice(int);",
    "twice.cu": "__device__ int twice(int x) { return 2 * x; }",
    "other.cu": "static __global__ void k(int *p) { *p = __CUDA_ARCH_LIST__; }\nvoid other(int *p) { k<<<1, 1>>>(p); }",
}


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("-DA=1 -D B -Ia,b -lineinfo -O3 -w", {"defines": ("A=1", "B"), "include_folders": ("a", "b")}),
        ("-gencode arch=compute_70,code=sm_70 -arch=sm_80", {"architectures": (70, 70, 80)}),
        ("-Xcompiler -fopenmp,-Wall --use_fast_math -G", {"openmp": True, "fast_math": True, "device_debug": True}),
        ("--default-stream per-thread -rdc=true", {"per_thread_stream": True, "relocatable": True}),
        ("-Xptxas -v,--maxrregcount=32 --fmad=false", {"max_registers": 32, "fuses_multiply_adds": False}),
    ],
)
def test_flags_become_options(words, options):
    read = read_flags(words.split(), NVCC).options
    assert {name: getattr(read, name) for name in options} == options
    assert read != BuildOptions()


@pytest.mark.parametrize("words", ["-fshort-enums", "-rdc=maybe", "-arch=volta", "-o", "-ptx"])
def test_a_flag_that_might_matter_is_named(words):
    with pytest.raises(Refusal, match=words.partition("=")[0]):
        read_flags(words.split(), NVCC)


def test_device_code_links_through_an_archive_and_the_executable_stands_alone(shell, tmp_path):
    done = shell(
        """nvcc -arch=sm_80 -dc -DVALUE=21 -MMD main.cu other.cu
        nvcc -rdc=true -lib twice.cu -o libtwice.a
        nvcc -dlink main.o other.o -o link.o
        g++ main.o other.o link.o -L. -ltwice -lcudart -o 'my app'
        cat main.d""",
        FILES,
    )
    assert done.stdout.replace("\\", "").split() == ["main.o:", "main.cu", "twice.h"], done.stderr
    moved = shutil.move(shell.folder / "my app", tmp_path / 'a "b"')
    shutil.rmtree(shell.folder)
    ran = subprocess.run([moved, "x y"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (3, "42 800 x y\n"), ran.stderr


def test_run_takes_several_files_and_nvccs_flags(gputui, shell):
    shell("true", FILES)
    words = "-O2", "-arch=sm_75", "-DVALUE=4", "--with", "twice.cu", "--with", "other.cu", "main.cu", "z"
    assert gputui("run", *words, cwd=shell.folder).stdout == "8 750 z\n"


def test_a_program_without_cuda_is_an_ordinary_executable(shell):
    done = shell("cc plain.c -o plain; ./plain", {"plain.c": 'int main() { puts("plain"); }'})
    assert done.stdout == "plain\n", done.stderr
    assert b"GPUTUI-EXECUTABLE" not in (shell.folder / "plain").read_bytes()


def test_openmp_threads_use_streams(shell):
    text = """
        #include <omp.h>
        __global__ void k(int *p, int value) { *p = value; }
        int main() {
            int *p, sum = 0, threads = 0;
            cudaMalloc(&p, 400);
            #pragma omp parallel num_threads(4)
            {
                cudaStream_t stream;
                cudaStreamCreate(&stream);
                #pragma omp critical
                threads |= 1 << omp_get_thread_num();
                #pragma omp for schedule(dynamic) reduction(+ : sum)
                for (int i = 0; i < 100; i++) {
                    int got;
                    k<<<1, 1, 0, stream>>>(p + i, i);
                    cudaMemcpyAsync(&got, p + i, 4, cudaMemcpyDeviceToHost, stream);
                    cudaStreamSynchronize(stream);
                    sum += got;
                }
            }
            printf("%d %d\\n", sum, threads);
        }
    """
    done = shell("nvcc -Xcompiler -fopenmp -run a.cu", {"a.cu": text})
    assert done.stdout == "4950 15\n", done.stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("nvcc -DVALUE=1 main.cu twice.cu", "other(int*) is used but never defined"),
        ("nvcc -DVALUE=1 main.cu other.cu", "twice"),
        ("nvcc twice.cu -lcudnn", "cuDNN"),
        ("nvcc twice.cu -lfancy", "no library fancy"),
        ("echo junk > foreign.o; nvcc foreign.o twice.cu", "another compiler"),
        ("nvcc main.cu", "VALUE"),
    ],
)
def test_a_failed_build_names_the_cause_and_keeps_the_old_output(shell, command, words):
    done = shell(f"{command} -o app", FILES | {"app": "old"})
    assert done.returncode == 1 and words in done.stderr
    assert (shell.folder / "app").read_text() == "old"


def test_the_output_may_not_replace_a_source(shell):
    assert shell("nvcc -o main.cu other.cu", FILES).returncode == 1
    assert "twice(VALUE)" in (shell.folder / "main.cu").read_text()


def test_an_executable_of_the_first_format_still_runs():
    sample = Path(__file__).parents[1] / "released" / "executable-1" / "app"
    ran = subprocess.run([sys.executable, "-m", "gputui", "run", sample, "old"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (3, "42 old\n"), ran.stderr
