#include "pair.h"
#include <cublas_v2.h>
#include "tiles.h"
int main() {
    const int n = 768;
    float *a = zeros(n * n), *b = zeros(n * n), *c = zeros(n * n);
#if AFTER
    cublasHandle_t handle;
    cublasCreate(&handle);
    float one = 1, zero = 0;
    THRICE cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n);
#else
    THRICE tiled<32, 4><<<dim3(n / 32, n / 32), dim3(32, 8)>>>(a, b, c, n);
#endif
}
