"""Learn and profile CUDA with no GPU. The package is internal, but for IPython's `%load_ext gputui`."""


def load_ipython_extension(shell: object) -> None:
    import importlib  # By name, since the notebook stands above every other layer.

    importlib.import_module("gputui.notebook.live").load(shell)
