# A pool forked after the parent has used the GPU.
import multiprocessing as mp

from numba import cuda


@cuda.jit
def k(a):
    a[cuda.grid(1)] = 1


def job(n):
    d = cuda.device_array(400 * 128)
    k[400, 128](d)
    return d.copy_to_host().sum()


if __name__ == "__main__":
    print(job(0), flush=True)
    with mp.get_context("fork").Pool(1) as p:
        print(p.map(job, [1]))
