#include "pair.h"
#include "tiles.h"
int main() {
    float *a = zeros(N * N), *b = zeros(N * N), *c = zeros(N * N);
    THRICE (AFTER ? tiled<16, 1> : plain)<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(a, b, c, N);
}
