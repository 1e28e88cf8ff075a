import csv

import pytest
from example_profile import GPU, PROFILE, launch
from msgspec.structs import replace

from gputui.reports.nvprof.counters import counter_lines
from gputui.reports.nvprof.times import api_trace_lines, gpu_trace_lines, summary_lines
from gputui.reports.readings import readings, request_for
from gputui.reports.table import Style
from gputui.reports.units import format_rate, format_size

CSV = Style(csv=True)


def test_sizes_and_rates_are_binary():
    assert [format_size(size) for size in (0, 400, 262_144, 1 << 20)] == ["0B", "400B", "256.00KB", "1.0000MB"]
    assert [format_rate(rate) for rate in (0, 262_144 / 26.016e-6)] == ["0.00000B/s", "9.3842GB/s"]


def test_a_csv_summary_has_a_row_of_units():
    assert summary_lines(PROFILE, CSV)[:3] == [
        '"Type","Time(%)","Time","Calls","Avg","Min","Max","Name"',
        ",%,us,,us,ns,us,",
        '"GPU activities",75.000000,9.000000,2,4.500000,800.000000,8.200000,"[CUDA memcpy HtoD]"',
    ]


def test_a_chosen_unit_holds_for_every_column():
    _, units, row = summary_lines(PROFILE, Style(unit="us"), gpu=False)
    assert units.split() == ["%", "us", "us", "us", "us"]
    assert row.split()[2:5] == ["100.00", "4.000000", "1"]


def test_the_gpu_trace_has_nvprofs_columns():
    heading, kernel, _, copy, *_ = gpu_trace_lines(PROFILE, Style())
    assert heading == (
        "   Start  Duration            Grid Size      Block Size     Regs*    SSMem*    DSMem*      Size  Throughput"
        "  SrcMemType  DstMemType           Device   Context    Stream  Name"
    )
    assert (
        " ".join(kernel.split())
        == "0ns 1.0000us (1 1 1) (128 1 1) 16 0B 0B - - - - NVIDIA H100 (0) 1 7 add(float32[::1]) [1]"
    )
    assert copy.split()[2:11] == [*"-----", "400B", "46.521MB/s", "Pageable", "Device"]
    assert gpu_trace_lines(PROFILE, CSV)[2] == (
        '0.000000,1000.000000,1,1,1,128,1,1,16,0.000000,0.000000,,,,,"NVIDIA H100 (0)","1","7","add(float32[::1])",1'
    )


def test_the_api_trace_names_a_launchs_kernel():
    assert api_trace_lines(PROFILE, Style())[1] == "     0ns  4.0000us  cuLaunchKernel (add(float32[::1]) [1])"


@pytest.mark.parametrize(
    ("name", "cell"), [("=1+1", "'=1+1"), ("\t@sum", "'@sum"), ('a"b,\nc', 'a"b, c'), ("\x1b[2J-a", "'-a")]
)
def test_a_name_stays_text_in_csv(name, cell):
    lines = gpu_trace_lines(replace(PROFILE, launches=[launch(1, name)], copies=[]), CSV)
    assert [row[-2] for row in csv.reader(lines)] == ["Name", "", cell]


def values_of(profile):
    found = readings(replace(profile, launches=[launch(1_000)]), [request_for("metric", "all")])["add(float32[::1])"]
    return {reading.metric.name: reading.metric.write(reading.mean) for reading in found}


@pytest.mark.parametrize(
    ("metric", "text"),
    [
        ("achieved_occupancy", "0.062500"),
        ("branch_efficiency", "75.00%"),
        ("warp_execution_efficiency", "75.00%"),
        ("gld_efficiency", "50.00%"),
        ("gst_efficiency", "0.00%"),
        ("gld_throughput", "1.9073GB/s"),
        ("gst_throughput", "0.00000B/s"),
        ("gld_transactions_per_request", "8.000000"),
        ("shared_load_transactions_per_request", "0.000000"),
        ("shared_store_transactions_per_request", "2.000000"),
        ("shared_efficiency", "50.00%"),
        ("inst_per_warp", "100.000000"),
        ("flop_count_sp", "5.4000e+10"),
        ("flop_count_dp", "0"),
        ("dram_read_throughput", "976.56MB/s"),
        ("sm_efficiency", "10.00%"),
        ("ipc", "0.400000"),
    ],
)
def test_metrics_match_values_worked_out_by_hand(metric, text):
    assert values_of(PROFILE)[metric] == text


def test_keplers_banks_are_twice_as_wide():
    assert values_of(replace(PROFILE, gpu=replace(GPU, compute_capability=(3, 5))))["shared_efficiency"] == "25.00%"


def test_the_metrics_table_has_nvprofs_layout():
    assert counter_lines(PROFILE, "metric", [request_for("metric", "ipc")], Style()) == [
        "Invocations                               Metric Name  Metric Description         Min         Max         Avg",
        'Device "NVIDIA H100 (0)"',
        "    Kernel: add(float32[::1])",
        "          2                                       ipc        Executed IPC    0.200000    0.400000    0.300000",
    ]


@pytest.mark.parametrize(("kernels", "values"), [("ad", [0.4, 0.2]), ("::add:2", [0.2]), (":8::", []), ("float", [])])
def test_kernels_limits_a_request(kernels, values):
    found = readings(PROFILE, [request_for("metric", "ipc", kernels)])
    assert [value for rows in found.values() for value in rows[0].values] == pytest.approx(values)
