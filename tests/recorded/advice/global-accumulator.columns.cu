#include "pair.h"
__global__ void column_sums(const float *a, float *sums, int rows, int columns) {
    float sum = 0;
    for (int row = 0; row < rows; row++) (AFTER ? sum : sums[I]) += a[row * columns + I];
    if (AFTER) sums[I] = sum;
}
int main() {
    float *a = zeros(64 << 16), *sums = zeros(1 << 16);
    THRICE column_sums<<<256, 256>>>(a, sums, 64, 1 << 16);
}
