// The greatest common divisors of many pairs, by Euclid's remainders and by Stein's shifts.
#include <cmath>
#include <cstdio>
#include <vector>

const int N = 1 << 19;

__global__ void euclid(const uint2* pairs, unsigned* divisors) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a = pairs[i].x, b = pairs[i].y;
    while (b) {
        unsigned rest = a % b;
        a = b, b = rest;
    }
    divisors[i] = a;
}

__global__ void stein(const uint2* pairs, unsigned* divisors) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a = pairs[i].x, b = pairs[i].y, twos = __ffs(a | b) - 1;
    a >>= __ffs(a) - 1;
    while (b) {
        b >>= __ffs(b) - 1;
        unsigned low = min(a, b);
        b = max(a, b) - low, a = low;
    }
    divisors[i] = a << twos;
}

int main() {
    std::vector<unsigned> numbers(2 * N), divisors(N);
    unsigned seed = 5;
    for (unsigned& number : numbers) number = 1 + ((seed = seed * 1664525u + 1013904223u) >> 6);
    uint2* pairs;
    unsigned* d_divisors;
    cudaMalloc(&pairs, N * sizeof(uint2));
    cudaMalloc(&d_divisors, N * sizeof(unsigned));
    cudaMemcpy(pairs, numbers.data(), N * sizeof(uint2), cudaMemcpyHostToDevice);
    for (auto kernel : {euclid, stein}) {
        for (int repeat = 0; repeat < 3; repeat++) kernel<<<N / 256, 256>>>(pairs, d_divisors);
        cudaMemcpy(divisors.data(), d_divisors, N * sizeof(unsigned), cudaMemcpyDeviceToHost);
        int coprime = 0;
        for (unsigned divisor : divisors) coprime += divisor == 1;
        printf("%d\n", coprime);
    }
    cudaFree(pairs);
    cudaFree(d_divisors);
}
