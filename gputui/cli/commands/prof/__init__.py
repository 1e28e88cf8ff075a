"""`gputui prof`: nvprof's flags, and ours."""

from argparse import Namespace

from gputui.cli.commands.prof.flags import names_several_devices, parse
from gputui.worker.process import worker_for

__all__ = ["EXAMPLES", "execute", "parse"]

EXAMPLES = {
    "gputui prof add.cu": "The summary, the timing methods and advice",
    "gputui prof --sync block add.py 1000": "What a sleeping host does to clock(); 1000 goes to the program",
    "gputui prof --kernels add -m gld_efficiency,ipc add.cu": "Two metrics of one kernel",
    "gputui prof --csv --print-gpu-trace --log-file trace.csv add.cu": "Every kernel and copy, for a spreadsheet",
    "gputui prof -o add.json add.cu": "Save a profile",
    "gputui prof -i add.json --print-source": "See from it what each line costs",
    "gputui prof --device k40,t4,h100 add.cu": "One program on three GPUs",
    "gputui prof --gpu --compare add.cu": "The model beside this computer's real GPU",
}


def execute(options: Namespace) -> int:
    if options.query or options.import_profile is not None:
        from gputui.cli.commands.prof.one_profile import list_counters, show_saved

        return list_counters(options.query) if options.query else show_saved(options)
    if options.compare or names_several_devices(options):
        from gputui.cli.commands.prof.side_by_side import across_devices, against_the_model

        return against_the_model(options) if options.compare else across_devices(options)
    with worker_for(options.file, options.gpu) as worker:
        from gputui.cli.commands.prof.one_profile import profile_program

        return profile_program(worker, options)
