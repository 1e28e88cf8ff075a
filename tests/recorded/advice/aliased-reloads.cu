#include "pair.h"
#if AFTER
#define ONLY __restrict__
#else
#define ONLY
#endif
__global__ void series(const float *ONLY terms, const float *ONLY x, float *ONLY out, int steps, int n) {
    for (int step = 0; step < steps; step++) {
        float value = 0, at = x[I] * step;
        for (int k = 0; k < 12; k++) value = value * at + terms[k * n + I];
        out[step * n + I] = value;
    }
}
int main() {
    const int n = 1 << 17;
    float *terms = zeros(12 * n), *x = zeros(n), *out = zeros(32 * n);
    THRICE series<<<n / 256, 256>>>(terms, x, out, 32, n);
}
