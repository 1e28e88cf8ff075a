"""Programs of several files, in the workbench."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from screen import SMALL, WIDE, screen_of, sees

from gputui.device.catalog import load_device
from gputui.files.source import read_source
from gputui.problem import Refusal
from gputui.tui.app import Workbench
from gputui.tui.editor.drafts import Drafts
from gputui.worker.messages import Settings
from gputui.worker.project import enter_project

MAIN = """\
#include <cstdio>
#include "shift.cuh"
int main() {
    float *in, *out, last;
    cudaMalloc(&in, 256); cudaMalloc(&out, 256); cudaMemset(in, 0, 256);
    shift<<<1, 32>>>(in, out);
    shift<<<2, 32>>>(in, out);
    cudaMemcpy(&last, out, 4, cudaMemcpyDeviceToHost);
    printf("added %g\\n", last);
}
"""
HEADER = """\
#ifndef STEP
#define STEP 1
#endif
__global__ void shift(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1] + STEP;
}
"""
MAKEFILE = "shift: main.cu\n\tnvcc $(FLAGS) main.cu -o shift\n"
CMAKE = "cmake_minimum_required(VERSION 3.18)\nproject(lab LANGUAGES CUDA)\nadd_executable(shift main.cu)\n"
needs_make = pytest.mark.skipif(not shutil.which("make"), reason="There is no make.")


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("main.cu", MAIN)
    write("shift.cuh", HEADER)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def program():
    return Workbench(read_source("main.cu"), Settings(device=load_device()))


def project(name="Makefile", text=MAKEFILE):
    write(name, text)
    found, source = enter_project(".")
    return Workbench(source, Settings(device=load_device()), project=found)


async def test_a_header_has_a_tab_a_gutter_and_a_warp_picture():
    async with (app := program()).run_test(size=WIDE) as pilot:
        await sees(pilot, "main.cu  shift.cuh")
        await pilot.press("f5")
        await sees(pilot, "shift.cuh 100%", "added 1")
        await pilot.press("ctrl+w", "alt+w", "n")
        await sees(pilot, "% of modelled cost", "6  out[i] = in[i + 1] + STEP;", "sectors")
        assert app.bench.files.current.area.marks.costs.by_row.keys() >= {5}


@needs_make
@pytest.mark.parametrize("size", [WIDE, SMALL])
async def test_one_key_leads_from_an_overrun_in_a_header_to_its_moment(size):
    async with (app := project()).run_test(size=size) as pilot:
        await pilot.press("f4")
        await sees(pilot, "Checked: 1 error", "shift.cuh:6")
        await pilot.press("alt+m", "s")
        await sees(
            pilot, "Paused in shift", "launch 2, block (1, 0, 0)", "Lane 31: outside in, which ends at 63", "64✖"
        )
        await sees(pilot, "out[i] = in[i + 1] + STEP;")
        assert app.bench.files.current.area.marks.step.by_row.keys() == {5}


async def test_a_breakpoint_belongs_to_its_file():
    async with program().run_test(size=WIDE) as pilot:
        await sees(pilot, "shift.cuh")
        await pilot.press(*["down"] * 4, "f9", "ctrl+w", *["down"] * 5, "f9", "f5")
        await sees(pilot, "Before line 6")


@needs_make
async def test_an_edited_header_is_saved_and_built_though_the_makefile_does_not_list_it():
    async with (app := project()).run_test(size=WIDE) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Finished", "nvcc  main.cu", "added 1")
        await pilot.press("ctrl+w")
        app.bench.files.current.area.rewrite(HEADER.replace("STEP 1", "STEP 7"))
        await pilot.press("f5")
        await sees(pilot, "Finished", "added 7")
        await pilot.press("alt+u", *"-B FLAGS=-DSTEP=9", "enter")
        await sees(pilot, "Finished", "added 9")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cmake"), reason="There is no cmake.")
async def test_a_cmake_project_is_built_in_a_folder_of_its_own():
    async with project("CMakeLists.txt", CMAKE).run_test(size=WIDE) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Finished", "added 1", seconds=180)
    assert os.path.isfile("build-gputui/shift")


async def test_build_options_change_without_quitting():
    async with program().run_test(size=WIDE) as pilot:
        await pilot.press("alt+u", *"--what", "enter")
        await sees(pilot, "do not know --what")
        await pilot.press(*["backspace"] * 6, *"-DSTEP=4", "enter")
        await sees(pilot, "added 4")


@needs_make
async def test_a_failed_or_endless_build_leaves_the_app_live():
    async with project(text="all:\n\t@echo no luck; false\n").run_test(size=SMALL) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Failed", "no luck")
        write(
            "Makefile",
            f"all:\n\t@echo $$$$ > pid; echo waiting; exec {sys.executable} -c 'import time; time.sleep(999)'\n",
        )
        await pilot.press("f5")
        await sees(pilot, "Building with make", "waiting")
        tool = psutil.Process(int(Path("pid").read_text(encoding="utf-8")))
        await pilot.press("f5")
        await sees(pilot, "Stopped")
    assert not tool.is_running() or tool.status() == psutil.STATUS_ZOMBIE


def test_a_folder_with_nothing_to_build_is_refused():
    with pytest.raises(Refusal, match="no Makefile"):
        enter_project(".")


async def test_quitting_asks_about_every_tab():
    async with (app := program()).run_test(size=SMALL) as pilot:
        await sees(pilot, "shift.cuh")
        await pilot.press("a", "ctrl+w", "b", "ctrl+q")
        await sees(pilot, "Save your changes to main.cu")
        await pilot.press("d")
        await sees(pilot, "Save your changes to")
        await pilot.press("s")
    assert app.return_code == 0
    assert (read_source("main.cu").text, read_source("shift.cuh").text) == (MAIN, f"b{HEADER}")


async def test_a_headers_unsaved_text_outlives_a_kill():
    keep = "import sys; from gputui.files.source import Source; from gputui.tui.editor.drafts import Drafts; "
    subprocess.run(
        [sys.executable, "-c", keep + "Drafts().keep(Source('shift.cuh', '// mine'), sys.argv[1])", HEADER], check=True
    )
    async with program().run_test(size=WIDE) as pilot:
        await sees(pilot, "shift.cuh")
        await pilot.press("ctrl+w")
        await sees(pilot, "// mine", "shift.cuh •")
        assert "STEP" not in screen_of(pilot)
    assert not Drafts().abandoned()
