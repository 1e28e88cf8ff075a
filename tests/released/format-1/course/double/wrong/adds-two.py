from numba import cuda


@cuda.jit
def double(a, b, visits, n):
    i = cuda.grid(1)
    if i < n:
        b[i] = a[i] + 2
        visits[i] += 1
    if i == 0:
        print("done")
