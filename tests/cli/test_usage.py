import subprocess
import sys

import pytest

from gputui.cli.main import main


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run ad.py", "ad.py: no such file.\n  Did you mean add.py?"),
        ("ad.py", "ad.py: no such file."),
        ("prof .", ". is a folder"),
        ("notes.ipynb", "notes.ipynb is a notebook"),
        ("run", "Name the program"),
        ("porf add.py", "Did you mean prof?"),
        ("--sync block prof add.py", "Options go after the command"),
        ("prof --jsno out add.py", "Did you mean --json?"),
        ("prof --device h10 add.py", "Did you mean h100?"),
        ("prof --json nowhere/out.json add.py", "there is no folder nowhere"),
        ("prof --json add.py add.py", "would overwrite the program"),
        ("run --timeout nan add.py", "'nan' is not a number of seconds"),
        ("run --timeout 0 add.py", "'0' is not a number of seconds"),
        ("run -D N=4 add.py", "are for CUDA C"),
        ("run -D =4 add.cu", "is not NAME or NAME=VALUE"),
        ("run -I add.py add.cu", "Give the folder"),
        ("run -arch=volta add.cu", "cannot be 'volta'"),
        ("prof -ptx add.cu", "no option '-ptx'"),
        ("prof -m gld_eficiency add.py", "Did you mean gld_efficiency?"),
        ("prof -m dram__byte_read.sum add.py", "Did you mean dram__bytes_read.sum"),
        ("prof -m branch add.py", "Use --events"),
        ("prof -m ipc --kernels add add.py", "that come after it"),
        ("prof --kernels ( -m ipc add.py", "not a regular expression"),
        ("prof --print-gpu-trase add.py", "Did you mean --print-gpu-trace?"),
        ("prof -o notes.ipynb add.py", "a program's"),
        ("prof -o lab.toml add.py", "Add -f"),
        ("prof --log-file add.py add.py", "would overwrite the program"),
        ("prof --json x --trace-json x add.py", "would overwrite the file of --trace-json"),
        ("prof -i add.py", "not a saved profile"),
        ("prof --maxrregcount 3 add.py", "from 16 to 255"),
        ("prof --device all -m ipc add.py", "one device at a time"),
        ("prof -i saved.json --device t4", "cannot change a saved profile"),
        ("diff add.py", "Name two"),
        ("diff add.py gone.json", "gone.json: no such file"),
        ("add.py", "needs a terminal"),
        ("", "Start it in one, or use gputui prof FILE"),
        ("learn --work mine", "use --list, --show and --check"),
        ("porf", "Did you mean prof?"),
        ("version", "Did you mean --version?"),
        ("course", "Name an action first"),
        ("course chek", "Did you mean check?"),
        ("course export --seed 0", "--seed goes with --gradescope"),
        ("course grade", "SUBMISSIONS"),
        ("prof -i saved.json --timeout 5", "--timeout cannot change a saved profile"),
        ("prof --device , add.py", "names no device"),
        ("prof --gpu --compare -s add.py", "does not go with --compare"),
        ("prof --gpu -e branch add.py", "--events needs a modelled device"),
        ("run --gpu --device t4 add.py", "--device needs a modelled device"),
        ("check --device lab.toml --json lab.toml add.py", "would overwrite the device file"),
    ],
)
def test_a_bad_command_gets_a_short_message(tmp_path, monkeypatch, capfd, command, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "add.py").write_text("print('ran')")
    (tmp_path / "notes.ipynb").write_text("{}")
    (tmp_path / "lab.toml").write_text('format = 1\nbased_on = "t4"')
    assert main(command.split()) == 2
    out, err = capfd.readouterr()
    assert message in err
    assert (out, len(err.splitlines())) == ("", 2)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("gputui.cli.main", {"argparse"}),
        ("gputui.cli.commands.check", {"numba", "numpy", "llvmlite", "textual", "rich", "msgspec"}),
        ("gputui.cli.commands.learn", {"numba", "numpy", "llvmlite", "textual"}),
        ("gputui.cli.exit_status", {"numba", "numpy", "llvmlite", "textual", "rich", "msgspec"}),
        ("gputui.cli.commands.run", {"numba", "numpy", "llvmlite", "textual", "rich", "msgspec"}),
        ("gputui.cli.commands.prof", {"numba", "numpy", "llvmlite", "textual", "rich", "msgspec"}),
        ("gputui.cli.runs", {"numba", "numpy", "llvmlite", "textual", "rich"}),
        ("gputui.tui.app", {"numba", "numpy", "llvmlite"}),
    ],
)
def test_start_up_loads_nothing_heavy(module, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True)
    assert not unwanted & set(loaded.split())
