"""Shows that a change to the code changed no figure, over every recorded program.

    python tests/recorded/same_profiles.py save FOLDER [NAME...]       before the change
    python tests/recorded/same_profiles.py compare FOLDER [NAME...]    after it; exits 0 if nothing differs

Host code takes no time in these runs, so a profile is the same on every run and every computer.
"""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gputui.device.catalog import load_device
from gputui.profile.document import encode_profile
from gputui.worker.messages import Finished, Job, Settings
from gputui.worker.process import Worker
from gputui.worker.program import language_of, open_program
from gputui.worker.run import Run

RECORDED = Path(__file__).resolve().parent
DIFFERENCES_SHOWN = 5


def recorded_programs(names):
    """Paths are relative to this folder, so that profiles from two checkouts agree."""
    paths = sorted(path for folder in RECORDED.iterdir() if folder.is_dir() for path in folder.glob("*.json"))
    programs = (path.with_suffix(suffix) for path in paths for suffix in (".py", ".cu"))
    return [path.relative_to(RECORDED) for path in programs if path.exists() and (not names or path.stem in names)]


def profile_of(program):
    job = Job(open_program(str(program)), Settings(device=load_device("h100"), host_time=False))
    worker = Worker(language_of(str(program)), captured=True)
    (finished,) = (event for event in Run(worker, job) if isinstance(event, Finished))
    text = b"".join(encode_profile(finished.profile)).decode() if finished.profile else "{}"
    document = json.loads(text.replace(json.dumps(f"{RECORDED}{os.sep}")[1:-1], ""))
    return document | {"pid": 0, "status": finished.status}


def differences(before, after, path="$"):
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), f"{path}.{key}")
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif before != after:
        yield f"{path}: {str(before)[:80]} -> {str(after)[:80]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("save", "compare"))
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("names", nargs="*", help="only the programs of these names, without a suffix")
    options = parser.parse_args()

    os.chdir(RECORDED)
    programs, changed = recorded_programs(options.names), 0
    for program, profile in zip(programs, ThreadPoolExecutor(2).map(profile_of, programs), strict=True):
        saved = options.folder / f"{program}.json"
        if options.action == "save":
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(json.dumps(profile), encoding="utf-8")
        elif found := list(differences(json.loads(saved.read_text(encoding="utf-8")), profile)):
            changed += 1
            print(f"{program}: {len(found)} differences", *found[:DIFFERENCES_SHOWN], sep="\n  ", flush=True)
    print(f"{len(programs)} programs" + (f", {changed} changed" if options.action == "compare" else " saved"))
    return int(changed > 0 or not programs)


if __name__ == "__main__":
    sys.exit(main())
