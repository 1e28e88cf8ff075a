import gc

import pytest


@pytest.fixture(autouse=True)
def usual_look(monkeypatch):
    """Pictures must not depend on the settings of whoever runs the tests."""
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("textual.constants.TEXTUAL_ANIMATIONS", "none")


@pytest.fixture(autouse=True)
def own_state(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("GPUTUI_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(autouse=True)
def seldom_collected():
    """As the command has it. Collecting as often as Python would is much of what an app costs."""
    before = gc.get_threshold()
    gc.set_threshold(50_000)
    yield
    gc.set_threshold(*before)
