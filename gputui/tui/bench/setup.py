"""What the next run is made with, and the dialogs that change it."""

from collections.abc import Callable

from msgspec.structs import replace
from textual.app import App

from gputui.device.spec import Device
from gputui.tui.bench.dialogs import (
    ArgumentsDialog,
    BuildDialog,
    DevicePicker,
    Invocation,
    RealGpu,
    with_words,
    words_of,
)
from gputui.worker.messages import Settings
from gputui.worker.project import Project


class Setup:
    def __init__(
        self, settings: Settings, arguments: tuple[str, ...], project: Project | None, changed: Callable[[], None]
    ) -> None:
        self.settings, self.invocation, self.project = settings, Invocation(arguments), project
        self.on_gpu: RealGpu | None = None
        """The user chose the real GPU. Checking and stepping still use `settings.device`."""
        self._first, self._changed = settings, changed
        self._nvcc_words = words_of(settings.build)

    def choose_device(self, app: App[object], may_be_real: bool) -> None:
        def chosen(device: Device | RealGpu | None) -> None:
            if device:
                self.on_gpu = device if isinstance(device, str) else None
                if not isinstance(device, str):
                    self.settings = replace(self.settings, device=device)
                self._changed()

        current: Device | RealGpu = self.on_gpu or self.settings.device
        app.push_screen(DevicePicker(current, self._first.device, may_be_real and not self.project), chosen)

    def edit_arguments(self, app: App[object]) -> None:
        def given(invocation: Invocation | None) -> None:
            if invocation:
                self.invocation = invocation
                self._changed()

        app.push_screen(ArgumentsDialog(self.invocation), given)

    def edit_build(self, app: App[object]) -> None:
        def given(words: tuple[str, ...] | None) -> None:
            if words is None:
                return
            if self.project:
                self.project = self.project._replace(arguments=words)
            else:
                self._nvcc_words = words
                self.settings = replace(self.settings, build=with_words(self._first.build, words))
            self._changed()

        project = self.project
        app.push_screen(
            BuildDialog(project.arguments, project.tool) if project else BuildDialog(self._nvcc_words, "nvcc"), given
        )

    def choose_target(self, executable: str) -> None:
        if self.project:
            self.project = self.project._replace(target=executable)
            self._changed()
