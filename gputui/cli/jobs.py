"""Turns the options that commands share into a job for a worker."""

from argparse import Namespace

from msgspec.structs import replace

from gputui.builds.footer import is_executable
from gputui.device.catalog import load_device
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.worker.languages import CUDA_C, NOTEBOOK
from gputui.worker.messages import BuildOptions, Job, Settings
from gputui.worker.program import language_of, open_program


def settings_for(program: str, options: Namespace, device: str | None = None) -> Settings:
    own = {name: tuple(getattr(options, name)) for name in ("defines", "include_folders", "further_files")}
    build = replace(options.nvcc_options or BuildOptions(), **own)
    if any(own.values()) and is_executable(program):
        message = f"-D, -I and --with cannot change {program}, which is built already."
        raise Refusal(Problem(Kind.BAD_OPTION, message, "Give them to nvcc."))
    if build != BuildOptions() and language_of(program) is not CUDA_C:
        message = f"-D, -I, --with and nvcc's options are for CUDA C, and {program} is not a .cu file."
        raise Refusal(Problem(Kind.BAD_OPTION, message, "Leave them out."))
    return Settings(
        device=load_device(named := device or options.device),
        device_named=named,
        gpus=options.gpus,
        sync=options.sync,
        build=build,
        max_registers=options.maxrregcount,
        debug_build=options.device_debug,
    )


def job_for(program: str, options: Namespace, device: str | None = None) -> Job:
    source = open_program(program)
    if options.gpu and language_of(program) is NOTEBOOK:
        raise Refusal(
            Problem(Kind.BAD_OPTION, "--gpu cannot run a notebook.", "On a computer with a GPU, use Jupyter.")
        )
    if options.gpu and is_executable(program):
        raise Refusal(Problem(Kind.BAD_OPTION, f"{program} was built for a modelled GPU.", "Give --gpu its source."))
    if options.gpu and (options.maxrregcount or options.device_debug) and language_of(program) is not CUDA_C:
        message = "With --gpu, --maxrregcount and -G are for CUDA C alone."
        raise Refusal(Problem(Kind.BAD_OPTION, message, "Write @cuda.jit(max_registers=N) or (opt=False) instead."))
    settings = replace(
        settings_for(source.path, options, device),
        sample=options.sample,
        keeps_going=options.keep_going,
        record=options.record,
        profile_from_start=options.profile_from_start == "on",
    )
    return Job(source, settings, tuple(options.arguments), options.timeout, options.gpu, options.time_alone)
