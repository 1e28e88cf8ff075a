// Gathers rows of a table: a thread a row, a thread an element, and a thread for four elements.
#include <cstdio>
#include <vector>

const int VOCABULARY = 20000, WIDTH = 128, TOKENS = 16384;

__global__ void rowEach(const float* table, const int* tokens, float* out) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < WIDTH; k++) out[t * WIDTH + k] = table[tokens[t] * WIDTH + k];
}

__global__ void elementEach(const float* table, const int* tokens, float* out) {
    out[blockIdx.x * WIDTH + threadIdx.x] = table[tokens[blockIdx.x] * WIDTH + threadIdx.x];
}

__global__ void fourEach(const float4* table, const int* tokens, float4* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = table[tokens[i / (WIDTH / 4)] * (WIDTH / 4) + i % (WIDTH / 4)];
}

int main() {
    std::vector<float> table(VOCABULARY * WIDTH), out(TOKENS * WIDTH);
    std::vector<int> tokens(TOKENS);
    unsigned seed = 3;
    for (float& value : table) value = (seed = seed * 1664525u + 1013904223u) >> 26;
    for (int& token : tokens) token = ((seed = seed * 1664525u + 1013904223u) >> 8) % VOCABULARY;
    float *d_table, *d_out;
    int* d_tokens;
    cudaMalloc(&d_table, table.size() * sizeof(float));
    cudaMalloc(&d_out, out.size() * sizeof(float));
    cudaMalloc(&d_tokens, TOKENS * sizeof(int));
    cudaMemcpy(d_table, table.data(), table.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_tokens, tokens.data(), TOKENS * sizeof(int), cudaMemcpyHostToDevice);
    for (int way = 0; way < 3; way++) {
        for (int repeat = 0; repeat < 3; repeat++) {
            if (way == 0) rowEach<<<TOKENS / 128, 128>>>(d_table, d_tokens, d_out);
            if (way == 1) elementEach<<<TOKENS, WIDTH>>>(d_table, d_tokens, d_out);
            if (way == 2) fourEach<<<TOKENS * WIDTH / 4 / 256, 256>>>((float4*)d_table, d_tokens, (float4*)d_out);
        }
        cudaMemcpy(out.data(), d_out, out.size() * sizeof(float), cudaMemcpyDeviceToHost);
        double total = 0;
        for (float value : out) total += value;
        printf("%.0f\n", total);
    }
    cudaFree(d_table);
    cudaFree(d_out);
    cudaFree(d_tokens);
}
