"""`nvprof`, which is `gputui prof` with only nvprof's own output."""

from gputui.cli.commands import read_command
from gputui.cli.terminal import Terminal
from gputui.cli.toolkit.target import banner, program_in


def execute(name: str, words: list[str]) -> int:
    if words in (["--version"], ["-V"]):
        Terminal().say(f"nvprof: {banner(name)}")
        return 0
    profile, options = read_command(["prof", *words])
    if command := program_in(options.program):
        options.file, *options.arguments = command
    if not (options.sections or options.collect or options.export_profile):
        options.sections = ["summary"]
    if not options.quiet:
        Terminal().say(f"======== {banner(name)}")
    return profile(options)
