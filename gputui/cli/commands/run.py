"""`gputui run`."""

from argparse import Namespace
from collections.abc import Sequence

from gputui.cli.options import NEED_A_MODEL, add_gpu_option, add_program, add_run_options, refuse_with_gpu, take_program
from gputui.cli.parser import Parser
from gputui.worker.process import worker_for

EXAMPLES = {
    "gputui run add.py 1000": "Run a Numba program; 1000 goes to it",
    "gputui run -D N=64 --with io.cpp add.cu": "Build CUDA C with a macro and a further host file",
    "gputui run --device k40 --timeout 10 add.cu": "Model an older GPU, and stop an endless loop",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    add_run_options(parser, profiled=False)
    add_gpu_option(parser)
    add_program(parser)
    options = parser.read(words)
    if options.gpu:
        refuse_with_gpu(parser, parser.changed(options, NEED_A_MODEL))
    return take_program(parser, options)


def execute(options: Namespace) -> int:
    with worker_for(options.file, options.gpu) as worker:
        from gputui.cli.jobs import job_for
        from gputui.cli.runs import run_plainly

        return run_plainly(worker, job_for(options.file, options), options.flags)
