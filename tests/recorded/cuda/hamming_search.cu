// The Hamming distance from one fingerprint to many: bit by bit, with __popc, and with the words interleaved.
#include <cstdio>
#include <vector>

const int N = 1 << 17, WORDS = 16;

__global__ void bitByBit(const unsigned* all, const unsigned* wanted, int* distance) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, total = 0;
    for (int w = 0; w < WORDS; w++)
        for (unsigned differ = all[i * WORDS + w] ^ wanted[w]; differ; differ >>= 1) total += differ & 1;
    distance[i] = total;
}

__global__ void counted(const unsigned* all, const unsigned* wanted, int* distance) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, total = 0;
    for (int w = 0; w < WORDS; w++) total += __popc(all[i * WORDS + w] ^ wanted[w]);
    distance[i] = total;
}

__global__ void interleaved(const unsigned* all, const unsigned* wanted, int* distance) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, total = 0;
    for (int w = 0; w < WORDS; w++) total += __popc(all[w * N + i] ^ wanted[w]);
    distance[i] = total;
}

int main() {
    std::vector<unsigned> words(N * WORDS);
    std::vector<int> distance(N);
    unsigned seed = 2;
    for (unsigned& word : words) word = seed = seed * 1664525u + 1013904223u;
    unsigned* all;
    int* d_distance;
    cudaMalloc(&all, N * WORDS * sizeof(unsigned));
    cudaMalloc(&d_distance, N * sizeof(int));
    cudaMemcpy(all, words.data(), N * WORDS * sizeof(unsigned), cudaMemcpyHostToDevice);
    for (auto kernel : {bitByBit, counted, interleaved}) {
        for (int repeat = 0; repeat < 3; repeat++) kernel<<<N / 256, 256>>>(all, all, d_distance);
        cudaMemcpy(distance.data(), d_distance, N * sizeof(int), cudaMemcpyDeviceToHost);
        long long total = 0;
        for (int each : distance) total += each;
        printf("%lld\n", total);
    }
    cudaFree(all);
    cudaFree(d_distance);
}
