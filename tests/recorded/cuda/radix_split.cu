// Sorts each block's bytes with eight one-bit radix splits, ranked by a scan and by ballots.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TPB 256

template <bool BALLOT>
__global__ void radix(const unsigned* in, unsigned* out)
{
    __shared__ unsigned keys[TPB], ones[TPB];
    unsigned t = threadIdx.x, key = in[blockIdx.x * TPB + t];
    for (int b = 0; b < 8; b++) {
        unsigned bit = key >> b & 1, before = 0, total = 0;
        if (BALLOT) {
            unsigned votes = __ballot_sync(0xffffffff, bit);
            if (t % 32 == 0) ones[t / 32] = __popc(votes);
            __syncthreads();
            for (unsigned w = 0; w < TPB / 32; w++) { total += ones[w]; if (w < t / 32) before += ones[w]; }
            before += __popc(votes & ((1u << t % 32) - 1));
        } else {
            ones[t] = bit;
            __syncthreads();
            for (unsigned d = 1; d < TPB; d *= 2) {
                unsigned left = t >= d ? ones[t - d] : 0;
                __syncthreads();
                ones[t] += left;
                __syncthreads();
            }
            before = ones[t] - bit; total = ones[TPB - 1];
        }
        keys[bit ? TPB - total + before : t - before] = key;
        __syncthreads();
        key = keys[t];
    }
    out[blockIdx.x * TPB + t] = key;
}

int main()
{
    const int blocks = 600, n = blocks * TPB;
    unsigned *h = (unsigned*)malloc(n * sizeof(unsigned)), *in, *out, s = 8;
    for (int i = 0; i < n; i++) { s = s * 1664525u + 1013904223u; h[i] = s >> 24; }
    cudaMalloc(&in, n * sizeof(unsigned)); cudaMalloc(&out, n * sizeof(unsigned));
    cudaMemcpy(in, h, n * sizeof(unsigned), cudaMemcpyHostToDevice);
    for (int v = 0; v < 2; v++) {
        for (int rep = 0; rep < 3; rep++)
            if (v == 0) radix<false><<<blocks, TPB>>>(in, out);
            else radix<true><<<blocks, TPB>>>(in, out);
        cudaMemcpy(h, out, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
        int wrong = 0;
        for (int i = 1; i < n; i++) wrong += i % TPB && h[i - 1] > h[i];
        printf("%d out of order, median %u\n", wrong, h[TPB / 2]);
    }
    cudaFree(in); cudaFree(out); free(h);
}
