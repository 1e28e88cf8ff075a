#include "pair.h"
#include "tiles.h"
int main() {
    const int tile = AFTER ? 32 : 16, outputs = AFTER ? 4 : 1;
    float *a = zeros(N * N), *b = zeros(N * N), *c = zeros(N * N);
    THRICE tiled<tile, outputs><<<dim3(N / tile, N / tile), dim3(tile, tile / outputs)>>>(a, b, c, N);
}
