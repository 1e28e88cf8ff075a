"""The most that gputui takes. Each is far above real use, and docs/limits.md states them all."""

import os

KIB = 1 << 10
MIB = 1 << 20

# Files
SOURCE_BYTES = 8 * MIB
NOTEBOOK_BYTES = 256 * MIB
PROFILE_BYTES = 1024 * MIB
DEVICE_FILE_BYTES = 64 * KIB
PROGRESS_BYTES = MIB
BUILT_BYTES = 512 * MIB

# One step of compiling CUDA C
COMPILE_SECONDS = 30
COMPILE_BYTES = 2048 * MIB

# One kernel, with all that it calls
UNOPTIMISED_INSTRUCTIONS = 1_000_000
KERNEL_INSTRUCTIONS = 100_000

# The different `asm` statements of one file, with each register that they declare written out
PTX_BYTES = MIB

# One program
GPUS = 8
LAUNCH_DEPTH = 128
DEVICE_LAUNCHES = 50_000
GRAPH_NODES = 100_000

# What the workbench keeps of a program's output
OUTPUT_BYTES = 64 * KIB

# Each process of a lesson's check
CHECK_SECONDS = 60
CHECK_MEMORY_BYTES = 2048 * MIB
CHECK_OUTPUT_BYTES = MIB

# One student's submission
ZIP_BYTES = 256 * MIB
SUBMISSION_FILES = 20_000


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_gpus() -> int:
    """`gputui shell` names a number for all that runs inside it."""
    count = os.environ.get("GPUTUI_GPUS", "")
    return int(count) if count in map(str, range(1, GPUS + 1)) else 1
