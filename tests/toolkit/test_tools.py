"""The profilers and the checker under NVIDIA's names."""

import csv

import pytest

PROGRAM = """
    __global__ void fill(float *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
    __global__ void gather(float *p, float *q) { q[threadIdx.x] = p[threadIdx.x * 32]; }
    int main(int argc, char **) {
        float *p, *q;
        cudaMalloc(&p, 4096); cudaMalloc(&q, 128);
        fill<<<4, 256>>>(p);
        gather<<<1, 32>>>(p, q);
        gather<<<1, argc == 1 ? 16 : 33>>>(p, q);
        cudaFree(p);
    }
"""
SECTORS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"


@pytest.fixture
def tool(shell):
    return lambda script, **options: shell(f"nvcc a.cu -o app; {script}", {"a.cu": PROGRAM}, **options)


def rows_of(text):
    return list(csv.DictReader(line for line in text.splitlines() if line.startswith('"')))


@pytest.mark.parametrize(("choice", "sectors"), [("", "0 32 16"), ("-k gather -s 1", "16"), ("-k regex:^g -c 1", "32")])
def test_ncu_counts_the_chosen_launches(tool, choice, sectors):
    done = tool(f"ncu --csv --metrics {SECTORS} {choice} ./app")
    assert [row["Metric Value"] for row in rows_of(done.stdout)] == sectors.split(), done.stderr
    assert "modelled" in done.stdout.splitlines()[0]


def test_ncu_flushes_the_caches_unless_told_not_to(tool):
    command = "ncu --csv --metrics dram__bytes_read.sum -k gather -c 1"
    flushed, warm = (rows_of(tool(f"{command} {flag} ./app").stdout)[0] for flag in ("", "--cache-control none"))
    assert float(flushed["Metric Value"].replace(",", "")) >= 32 * 32 and float(warm["Metric Value"]) == 0


def test_ncu_saves_a_report_and_reads_it_again(tool):
    done = tool("ncu -o saved ./app >/dev/null; ncu -i saved.ncu-rep --set full")
    for section in ("GPU Speed Of Light", "Launch Statistics", "Occupancy", "Memory Workload", "Warp State"):
        assert done.stdout.count(f"Section: {section}") == 3


def test_ncu_names_what_it_does_not_model(tool):
    done = tool(f"ncu --metrics {SECTORS},sm__made_up.sum ./app")
    assert done.returncode == 0 and "==WARNING== gputui does not model sm__made_up.sum" in done.stdout


def test_nvprof_takes_old_names_and_nsights(tool):
    done = tool(f"nvprof --devices 0 --csv --kernels gather -m gld_transactions,{SECTORS} ./app")
    assert [(row["Min"], row["Max"]) for row in rows_of(done.stderr)] == [("16", "32")] * 2, done.stderr


def test_nsys_prints_its_summaries(tool):
    lines = tool("nsys profile --stats=true ./app").stdout.splitlines()
    assert [line.split()[2] for line in lines if line.endswith("gather(float*, float*)")] == ["2"]


@pytest.mark.parametrize(
    ("words", "status", "errors"),
    [("./app", 0, "0 errors"), ("--leak-check full ./app", 7, "1 error"), ("./app overrun", 7, "1 error")],
)
def test_the_sanitizer_counts_errors(tool, words, status, errors):
    done = tool(f"compute-sanitizer --error-exitcode 7 {words}")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (status, f"========= ERROR SUMMARY: {errors}")


def test_the_shell_chooses_the_device(shell):
    done = shell("nvidia-smi --query-gpu=name,compute_cap --format=csv,noheader", device="t4")
    assert done.stdout == "Tesla T4, 7.5\n" and "modelled" in done.stderr


def test_a_missing_command_is_named(gputui):
    done = gputui("shell", "no-such-command")
    assert done.returncode == 127 and "no-such-command" in done.stderr
