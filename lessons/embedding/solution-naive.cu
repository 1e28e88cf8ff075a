// Look up embeddings: right, and slow.
#include <stdio.h>

__global__ void look_up(const int *tokens, const float *table, float *vectors, int rows, int cols, int words)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        int word = tokens[row];
        for (int col = 0; col < cols; col++)
            vectors[row * cols + col] = table[word * cols + col];
    }
}

void solve(const int *tokens, const float *table, float *vectors, int rows, int cols, int words)
{
    look_up<<<(rows + 255) / 256, 256>>>(tokens, table, vectors, rows, cols, words);
}

int main()
{
    int tokens[3] = {2, 0, 0}, *d_tokens;
    float table[6] = {0.6, 0.2, -0.8, -0.1, 0, -0.7}, *d_table;
    float vectors[6], *d_vectors;
    cudaMalloc(&d_tokens, sizeof tokens);
    cudaMemcpy(d_tokens, tokens, sizeof tokens, cudaMemcpyHostToDevice);
    cudaMalloc(&d_table, sizeof table);
    cudaMemcpy(d_table, table, sizeof table, cudaMemcpyHostToDevice);
    cudaMalloc(&d_vectors, sizeof vectors);
    solve(d_tokens, d_table, d_vectors, 3, 2, 3);
    cudaMemcpy(vectors, d_vectors, sizeof vectors, cudaMemcpyDeviceToHost);
    printf("expected: 0 -0.7 0.6 0.2 0.6 0.2\nvectors: ");
    for (float value : vectors)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_tokens);
    cudaFree(d_table);
    cudaFree(d_vectors);
    return 0;
}
