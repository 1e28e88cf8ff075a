"""`cupy.random`. Its commonest distributions come from cuRAND's own sequences, and so give a GPU's very numbers."""

from typing import Any

from gputui.languages.python.cupy.random.generator import Generator
from gputui.languages.python.cupy.random.seeded import OTHER_DISTRIBUTIONS
from gputui.languages.python.cupy.random.state import RandomState

_state = RandomState()
NAMES: dict[str, Any] = {
    **{name: getattr(_state, name) for name in vars(RandomState) if not name.startswith("_")},
    **{name: getattr(_state, name) for name in OTHER_DISTRIBUTIONS.split()},
    **dict.fromkeys(("random", "ranf", "sample"), _state.random_sample),
    **dict.fromkeys(("default_rng", "Generator"), Generator),
    "RandomState": RandomState,
    "get_random_state": lambda: _state,
}
