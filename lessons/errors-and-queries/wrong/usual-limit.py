"""Find out whether a launch worked, and what the GPU allows."""

from numba import cuda


@cuda.jit
def nothing():
    pass


def attempt(threads):
    try:
        nothing[1, threads]()
        cuda.synchronize()
    except Exception as error:
        print(threads, "threads: failed:", error)
        return
    print(threads, "threads: ok")


if __name__ == "__main__":
    device = cuda.get_current_device()
    print("This GPU has", device.MULTIPROCESSOR_COUNT, "multiprocessors")

    attempt(4096)
    limit = 1024
    attempt(limit)
