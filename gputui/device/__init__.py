"""GPUs as data, and the arithmetic that turns a launch's counts into time.

gpus/*.toml, spec, validation, catalog    what a device is, and how its file is found and read
features, describe                        what it has, in words
occupancy, demand, model, transfer        how long its kernels and copies take
"""
