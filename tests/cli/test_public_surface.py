"""What docs/compatibility.md promises. Lines may be added here, and none may be removed or changed."""

import json
import re
from pathlib import Path

import pytest

from gputui.cli.commands import COMMANDS, read_command
from gputui.cli.main import main
from gputui.kinds import AdviceKind, Kind
from gputui.reports.metrics import EVENTS, METRICS

EVERY = "-h --help --version"
MACHINE = f"{EVERY} --device --gpus --sync --maxrregcount -maxrregcount -G --device-debug -D -I --with"
TERMS = "--lessons --seed --timeout --memory --max-output"
FLAGS = {
    "": MACHINE,
    "run": f"{MACHINE} --keep-going --timeout --gpu",
    "prof": f"""{MACHINE} --keep-going --timeout --gpu --compare --time-alone --sample --profile-from-start
        -s --print-summary --print-gpu-summary --print-api-summary --print-gpu-trace --print-api-trace
        --print-timing --print-resources --print-source --print-advice
        -m --metrics --query-metrics -e --events --query-events --kernels
        --devices --analysis-metrics --unified-memory-profiling
        --csv -u --normalized-time-unit --profile-api-trace --trace --demangling --quiet
        --log-file -o --export-profile -f --force-overwrite -i --import-profile --json --trace-json""",
    "check": f"{MACHINE} --keep-going --timeout --json",
    "diff": f"{MACHINE} --keep-going --timeout --sample --profile-from-start --csv",
    "shell": f"{EVERY} --device --gpus",
    "devices": EVERY,
    "help": EVERY,
    "calibrate": f"{EVERY} -o --output -f --force-overwrite",
    "learn": f"{EVERY} --lang --course --work --locale --list --show --check --hint --reset --yes",
    "course": EVERY,
    "course new": EVERY,
    "course check": f"{EVERY} -v --verbose -j --jobs",
    "course export": f"{EVERY} {TERMS} -o --output --gradescope --minutes",
    "course grade": f"{EVERY} {TERMS} -o --output --course -j --jobs",
}
VALUES = {
    "prof --sync": "spin block",
    "prof --profile-from-start": "on off",
    "prof --demangling": "on off",
    "prof -u": "s ms us ns col auto",
    "prof --profile-api-trace": "none runtime driver all",
    "prof --trace": "gpu api gpu,api",
    "learn --lang": "python cuda",
}
DEVICES = "8800gtx gtx295 c2050 nvs4200m k40 p100 t4 a100 rtx4090 h100"
METRIC_NAMES = """achieved_occupancy branch_efficiency warp_execution_efficiency gld_efficiency gld_throughput
    gld_transactions_per_request gst_efficiency gst_throughput gst_transactions_per_request
    shared_load_transactions_per_request shared_store_transactions_per_request shared_efficiency inst_per_warp
    flop_count_sp flop_count_dp dram_read_throughput dram_write_throughput sm_efficiency ipc
    gld_transactions gst_transactions shared_load_transactions shared_store_transactions local_load_transactions
    local_store_transactions l2_read_transactions l2_write_transactions dram_read_transactions dram_write_transactions
    dram_read_bytes dram_write_bytes inst_executed flop_count_sp_fma flop_count_dp_fma global_hit_rate
    l1_cache_global_hit_rate l2_tex_hit_rate dram_utilization l2_utilization ldst_fu_utilization
    single_precision_fu_utilization double_precision_fu_utilization special_fu_utilization stall_memory_dependency
    stall_exec_dependency stall_sync stall_memory_throttle stall_pipe_busy stall_not_selected stall_inst_fetch
    gld_requested_throughput gst_requested_throughput l2_read_throughput l2_write_throughput shared_load_throughput
    shared_store_throughput issue_slot_utilization flop_sp_efficiency flop_dp_efficiency"""
EVENT_NAMES = """warps_launched threads_launched inst_executed thread_inst_executed branch divergent_branch gld_request
    gst_request shared_load shared_store shared_ld_transactions shared_st_transactions local_load local_store
    shared_ld_bank_conflict shared_st_bank_conflict elapsed_cycles_sm active_cycles"""
FINDING_KINDS = """api-error assertion bad-copy bad-device-file bad-free bad-handle bad-option bad-profile
    bad-settings bad-submissions bad-symbol bad-texture barrier-divergence broken-driver calibration-failed
    cancelled cannot-check cannot-start cannot-write compile-error compile-warning crash cupti-failed damaged-course
    deadlock deep-recursion device-pointer-on-host disk-full double-free dropped-name event-not-ready exception
    failed-run guessed-encoding host-pointer-on-device internal-error interrupted invalid-call invalid-launch
    kernel-exception kernel-too-large early-clock
    leak link-error lost-output misaligned mismatched-packages misplaced-option
    missing-entry missing-extra missing-file missing-header modelled-clock never-launched newer-format no-driver
    no-extra no-gpu no-main no-nvcc no-such-lesson no-terminal not-a-course not-a-program not-on-this-device
    not-pinned not-supported null-argument openmp-ignored other-course out-of-bounds out-of-memory pasted-character
    pinned-version progress-unreadable race-global race-shared regrading signature-mismatch stack-overflow
    syntax-error system-error temporary-work timeout too-large too-much-output toolchain trap typing-error
    unfinished-results unfinished-work uninitialized-global uninitialized-shared unknown-device unknown-event
    unknown-metric unreadable-file unsupported use-after-free warp-mask write-to-constant wrong-entry
    stale-global bad-capture library-error other-sequence wrong-gpu
    fewer-repeats failed-cell skipped-install damaged-notebook weak-goals stale-translation unknown-topic"""
ADVICE_KINDS = """accidental-float64 bank-conflicts contended-atomics copies-in-a-loop divergence implicit-copies
    integer-division launch-overhead limit local-memory low-occupancy near-peak page-migration pageable-copies
    scattered-constants small-blocks timed-first-call too-few-blocks too-short uncoalesced unsynchronised-timing
    global-accumulator aliased-reloads repeated-loads one-output-a-thread narrow-loads shared-reduction library-product
    repeated-launches default-stream"""
WORK = "start ns stream place correlation timers gpu api"
FIELDS = {
    "": "format command pid device sync gpu source sampled launches copies analyses calls setups clock_reads findings",
    "gpu": "compute_capability sms mhz gflops_single gflops_double dram_rate bus_rate checked",
    "launches": f"""{WORK} kernel signature grid block registers static_shared dynamic_shared counters analysis
        library depth""",
    "launches.counters": """global_load_requests global_load_sectors global_store_requests global_store_sectors
        shared_load_requests shared_load_wavefronts shared_store_requests shared_store_wavefronts""",
    "launches.timers": "starts returns synced events clock",
    "launches.place": "file line",
    "copies": f"{WORK} direction bytes pinned",
    "calls": "name start ns correlation place",
    "setups": "what start ns place",
    "clock_reads": "at correlation place",
    "findings": "severity kind message advice count places lines",
}
MANUAL = "".join(page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))


def test_the_commands():
    assert set(COMMANDS) == set(FLAGS)


@pytest.mark.parametrize("command", FLAGS)
def test_the_flags_of_each_command(capsys, command):
    assert main([*command.split(), "--help"]) == 0
    options, examples = capsys.readouterr().out.split("\nexamples:\n")
    spellings = re.findall(r"(?m)^  (-.*?)(?:  |$)", options)
    assert {each.split()[0] for line in spellings for each in line.split(", ")} == set(FLAGS[command].split())
    assert f"\n  gputui {command}" in examples
    assert main([*command.split(), "--version"]) == 0
    assert re.fullmatch(r"gputui \d+\.\d+\S*\n", capsys.readouterr().out)


def test_the_manual_names_every_flag():
    named = set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", MANUAL))
    assert [flag for flag in " ".join(FLAGS.values()).split() if flag not in named] == []


@pytest.mark.parametrize("flag", VALUES)
def test_the_values_of_a_flag(flag):
    for value in VALUES[flag].split():
        _, options = read_command([*flag.split(), value, "operand"])
        assert value in [",".join(each) if isinstance(each, list) else each for each in vars(options).values()]


def test_the_names_of_devices_metrics_and_events():
    assert [main(["devices", name]) for name in DEVICES.split()] == [0] * 10
    assert (set(METRICS), set(EVENTS)) == (set(METRIC_NAMES.split()), set(EVENT_NAMES.split()))


def test_the_kinds_of_findings_and_advice():
    assert (set(Kind), set(AdviceKind)) == (set(FINDING_KINDS.split()), set(ADVICE_KINDS.split()))


@pytest.mark.parametrize(("page", "registry"), [("findings.md", Kind), ("advice.md", AdviceKind)])
def test_the_manual_lists_every_kind_and_no_other(page, registry):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"(?m)^\| (`[a-z].*?) \|", text))
    assert set(re.findall(r"`([\w-]+)`", first_cells)) == set(registry)


def test_the_fields_of_a_profile(gputui, write_program, tmp_path):
    program = write_program("""
        import time, numpy
        from numba import cuda

        @cuda.jit
        def fill(a):
            a[0] = 1

        time.time()
        fill[1, 1](numpy.zeros(1))
    """)
    assert gputui("prof", "-o", tmp_path / "out.json", program).returncode == 0
    for path, fields in FIELDS.items():
        part = json.loads((tmp_path / "out.json").read_text())
        for name in filter(None, path.split(".")):
            part = part[name][0] if isinstance(part[name], list) else part[name]
        assert set(fields.split()) <= set(part), path
