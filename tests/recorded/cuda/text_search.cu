// Counts a word in a text: a thread a position, with an atomic each or one a block, and a thread a chunk.
#include <cstdio>
#include <vector>

const int N = 1 << 22, WORD = 4, CHUNK = 64;
__constant__ char word[WORD];

__device__ bool matches(const char* text, int at) {
    for (int k = 0; k < WORD; k++)
        if (text[at + k] != word[k]) return false;
    return true;
}

__global__ void eachPosition(const char* text, int* count) {
    if (matches(text, blockIdx.x * blockDim.x + threadIdx.x)) atomicAdd(count, 1);
}

__global__ void eachBlock(const char* text, int* count) {
    int found = __syncthreads_count(matches(text, blockIdx.x * blockDim.x + threadIdx.x));
    if (threadIdx.x == 0 && found) atomicAdd(count, found);
}

__global__ void eachChunk(const char* text, int* count) {
    int start = (blockIdx.x * blockDim.x + threadIdx.x) * CHUNK, found = 0;
    for (int at = start; at < start + CHUNK; at++) found += matches(text, at);
    atomicAdd(count, found);
}

int main() {
    std::vector<char> text(N + WORD);
    unsigned seed = 1;
    for (char& c : text) c = "ACGT"[(seed = seed * 1664525u + 1013904223u) >> 30];
    char* d_text;
    int *d_count, count;
    cudaMalloc(&d_text, N + WORD);
    cudaMalloc(&d_count, sizeof count);
    cudaMemcpy(d_text, text.data(), N + WORD, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(word, "GATC", WORD);
    for (int way = 0; way < 3; way++) {
        for (int repeat = 0; repeat < 3; repeat++) {
            cudaMemset(d_count, 0, sizeof count);
            if (way == 0) eachPosition<<<N / 256, 256>>>(d_text, d_count);
            if (way == 1) eachBlock<<<N / 256, 256>>>(d_text, d_count);
            if (way == 2) eachChunk<<<N / CHUNK / 256, 256>>>(d_text, d_count);
        }
        cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost);
        printf("%d\n", count);
    }
    cudaFree(d_text);
    cudaFree(d_count);
}
