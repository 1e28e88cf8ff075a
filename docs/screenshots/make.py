"""Redraws the pictures in this folder by using the workbench and a lesson: python docs/screenshots/make.py"""

import asyncio
import os
import re
import tempfile
from contextlib import chdir
from pathlib import Path

from gputui.course.format import load_course
from gputui.course.learning.workspace import Workspace
from gputui.device.catalog import load_device
from gputui.tui.app import Workbench
from gputui.tui.editor.samples import open_sample
from gputui.tui.learn.app import Classroom
from gputui.worker.messages import Settings

HERE = Path(__file__).resolve().parent
SIZE = (160, 40)
WEB_FONT = re.compile(r"@font-face \{.*?\}\s*", re.DOTALL)


def workbench(sample):
    return Workbench(open_sample(sample), Settings(device=load_device()))


def classroom(lesson):
    workspace = Workspace(load_course(), Path("work"), "python")
    return Classroom(workspace, workspace.find(lesson))


PICTURES = {
    # name: the app and what it opens, the line for the cursor, and the keys
    "warp": (workbench, "transpose.py", "t[x, top + row] =", ("f5", "alt+w")),
    "profile": (workbench, "transpose.py", "t[x, top + row] =", ("f5", "alt+p")),
    "timers": (workbench, "timing.py", "import", ("f5", "alt+i", "alt+t")),
    "stepper": (workbench, "transpose.py", "tile[row, x] =", ("f9", "f5", "f10", "f10", "alt+e")),
    "lesson": (classroom, "coalescing", "TODO", ("ctrl+s", "minus", "home", "f2")),
}


async def picture(make_app, opens, line, keys):
    async with (app := make_app(opens)).run_test(size=SIZE) as pilot:
        await pilot.pause(1)
        bench, text = app.bench, app.bench.editor.source.text
        bench.editor.go_to(text[: text.index(line)].count("\n") + 1)
        for key in keys:
            await pilot.press(key)
            while bench.state == "running" or (isinstance(app, Classroom) and app.view.checker.busy):
                await asyncio.sleep(0.1)
            await pilot.pause(0.5)
        svg = app.export_screenshot(title="gputui", simplify=True)
    return WEB_FONT.sub("", svg).replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")


def main():
    for name, scene in PICTURES.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ["GPUTUI_STATE"] = folder  # A fresh one, or one picture's theme would be the next one's too.
            svg = asyncio.run(picture(*scene))
        if Path(folder).name in svg:
            raise SystemExit(f"{name}.svg would show a path of this computer.")
        (HERE / f"{name}.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
