"""Counts the words of a text: an atomic for each, a sum in shared memory, and a grid-stride loop."""
import numpy as np
from numba import cuda, int32

N, TPB = 1 << 22, 256

@cuda.jit(device=True)
def starts_word(text, i):
    return text[i] != 32 and (i == 0 or text[i - 1] == 32)

@cuda.jit
def atomic_each(text, count):
    if starts_word(text, cuda.grid(1)):
        cuda.atomic.add(count, 0, 1)

@cuda.jit
def block_sum(text, count):
    found, t = cuda.shared.array(TPB, int32), cuda.threadIdx.x
    found[t] = starts_word(text, cuda.grid(1))
    step = TPB // 2
    while step:
        cuda.syncthreads()
        if t < step:
            found[t] += found[t + step]
        step //= 2
    if t == 0:
        cuda.atomic.add(count, 0, found[0])

@cuda.jit
def striding(text, count):
    mine = 0
    for i in range(cuda.grid(1), text.size, cuda.gridsize(1)):
        mine += starts_word(text, i)
    cuda.atomic.add(count, 0, mine)

text = cuda.to_device(np.random.default_rng(35).choice(np.frombuffer(b"etaoin ", np.uint8), N))
for kernel, blocks in ((atomic_each, N // TPB), (block_sum, N // TPB), (striding, 528)):
    for _ in range(3):
        count = cuda.to_device(np.zeros(1, np.int32))
        kernel[blocks, TPB](text, count)
    print(count.copy_to_host()[0])
