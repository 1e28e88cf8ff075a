"""What Numba's own Python costs the host, in nanoseconds, on top of the driver's costs in the device file.

Each figure is a Numba call's measured time less that of the same call from C. docs/timing.md has the measurements.
"""

CALL = 6_700
EVENT_RECORD = 2_300
ALLOCATION = 24_000
LAUNCH = 11_800
LAUNCH_ARGUMENT = 7_000
FIRST_COMPILATION = 618e6
COMPILATION = 89e6
WAY_BACK = 40_000
"""Not Numba's: about the real time for which the program runs slowly after we have served a call."""
