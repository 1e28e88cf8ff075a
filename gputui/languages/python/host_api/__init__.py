"""The host side of `numba.cuda`, over the runtime. `../exports.py` says which name comes from where."""
