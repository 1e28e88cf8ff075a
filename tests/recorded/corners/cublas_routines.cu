// nvcc: -lcublas
// Each of cuBLAS's routines on small whole numbers, and the statuses of some wrong calls.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cmath>
#include <cstdio>

const int N = 256;
cublasHandle_t h;
int calls;
const auto n = CUBLAS_OP_N, t = CUBLAS_OP_T, conjugate = CUBLAS_OP_C;
const auto lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
const auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;

template <class T> struct Array {
    T host[N], *at;
    Array(int seed) {
        for (int i = 0; i < N; i++) host[i] = T(float((i * 7 + seed) * (i + seed) % 5 - 2));
        cudaMalloc(&at, sizeof host), cublasSetVector(N, sizeof(T), host, 1, at, 1);
    }
    ~Array() { cudaFree(at); }
    long long checksum() {
        long long sum = 0;
        cublasGetVector(N, sizeof(T), at, 1, host, 1);
        for (T each : host) sum = (sum * 31 + llround(4.0 * float(each))) % 1000003;
        return sum;
    }
};

#define TRY(Real, T, call) { Array<Real> A(1), B(2), C(3); T *a = (T*)A.at, *b = (T*)B.at, *c = (T*)C.at; \
    Real scalars[] = {Real(2.f), Real(1.f), Real(-1.f), Real(3.f)}, result[2] = {}; T *alpha = (T*)scalars, *beta = (T*)(scalars + 2); int index = 0; \
    int status = call; printf("%d: %d %lld %lld %.2f %.2f %d\n", ++calls, status, B.checksum(), C.checksum(), float(result[0]), float(result[1]), index); }
#define FAMILY(Real, T, S, s) \
    TRY(Real, T, cublasI##s##amax(h, 50, a + 3, 2, &index)) TRY(Real, T, cublasI##s##amin(h, 50, a, 1, &index)) \
    TRY(Real, T, cublas##S##axpy(h, 40, alpha, a, -2, c, 3)) TRY(Real, T, cublas##S##scal(h, 40, beta, c, 2)) \
    TRY(Real, T, cublas##S##copy(h, 40, a, 1, c, -1)) TRY(Real, T, cublas##S##swap(h, 40, b, 1, c, 2)) \
    TRY(Real, T, cublas##S##gemv(h, conjugate, 5, 7, alpha, a, 6, b, 2, beta, c, 1)) TRY(Real, T, cublas##S##symv(h, upper, 6, alpha, a, 7, b, 1, beta, c, 1)) \
    TRY(Real, T, cublas##S##syr(h, lower, 6, alpha, a, 1, c, 8)) TRY(Real, T, cublas##S##trmv(h, upper, t, CUBLAS_DIAG_NON_UNIT, 6, a, 7, c, 1)) \
    TRY(Real, T, cublas##S##trsv(h, lower, n, CUBLAS_DIAG_UNIT, 4, a, 7, c, 2)) \
    TRY(Real, T, cublas##S##gemm(h, n, conjugate, 5, 6, 7, alpha, a, 8, b, 9, beta, c, 10)) \
    TRY(Real, T, cublas##S##gemmStridedBatched(h, t, n, 3, 4, 5, alpha, a, 5, 20, b, 6, 0, beta, c, 3, 13, 4)) \
    TRY(Real, T, cublas##S##symm(h, right, lower, 5, 6, alpha, a, 6, b, 7, beta, c, 8)) TRY(Real, T, cublas##S##syrk(h, upper, t, 5, 6, alpha, a, 7, beta, c, 8)) \
    TRY(Real, T, cublas##S##trmm(h, left, lower, conjugate, CUBLAS_DIAG_UNIT, 5, 6, alpha, a, 6, b, 7, c, 8)) \
    TRY(Real, T, cublas##S##trsm(h, right, upper, t, CUBLAS_DIAG_UNIT, 5, 4, alpha, a, 6, c, 8)) \
    TRY(Real, T, cublas##S##geam(h, t, n, 5, 6, alpha, a, 7, beta, b, 8, c, 9)) TRY(Real, T, cublas##S##dgmm(h, right, 5, 6, a, 7, b, 2, c, 8))
#define S(call) TRY(float, float, call)
#define Z(call) TRY(double, cuDoubleComplex, call)

int main() {
    cublasCreate(&h);
    FAMILY(float, float, S, s) FAMILY(double, cuDoubleComplex, Z, z)
    S(cublasSasum(h, 50, a, 2, result)) S(cublasSnrm2(h, 50, a, 1, result)) S(cublasSdot(h, 50, a, 1, b, -1, result))
    S(cublasSrot(h, 30, b, 1, c, 1, alpha, beta)) S(cublasSger(h, 4, 5, alpha, a, 1, b, 2, c, 6))
    Z(cublasDzasum(h, 50, a, 1, result)) Z(cublasDznrm2(h, 50, a, 1, result)) Z(cublasZdscal(h, 9, scalars, c, 1))
    Z(cublasZdotc(h, 50, a, 1, b, 1, (cuDoubleComplex*)result)) Z(cublasZdotu(h, 50, a, 1, b, 1, (cuDoubleComplex*)result))
    Z(cublasZgeru(h, 4, 5, alpha, a, 1, b, 2, c, 6))
    TRY(double, double, cublasDgemm(h, t, t, 5, 6, 7, alpha, a, 8, b, 9, beta, c, 10))
    TRY(float, cuComplex, cublasCgemm(h, t, n, 5, 6, 7, alpha, a, 8, b, 9, beta, c, 10))
    TRY(half, half, cublasHgemm(h, n, n, 8, 8, 8, alpha, a, 8, b, 8, beta, c, 8))
    const float two = 2, one = 1;
    const int whole = 1;
    const auto any = CUBLAS_GEMM_DEFAULT;
    Array<half> halves(4);
    Array<signed char> bytes(5);
    TRY(nv_bfloat16, nv_bfloat16, cublasGemmEx(h, n, t, 8, 8, 8, &two, a, CUDA_R_16BF, 8, b, CUDA_R_16BF, 8, &one, c, CUDA_R_16BF, 8, CUBLAS_COMPUTE_32F, any))
    S(cublasGemmEx(h, n, n, 8, 8, 8, alpha, halves.at, CUDA_R_16F, 8, halves.at, CUDA_R_16F, 8, beta, c, CUDA_R_32F, 8, CUDA_R_32F, any))
    S(cublasSgemmEx(h, n, n, 8, 8, 8, alpha, halves.at, CUDA_R_16F, 8, halves.at, CUDA_R_16F, 8, beta, c, CUDA_R_32F, 8))
    S(cublasGemmEx(h, n, n, 8, 8, 8, alpha, a, CUDA_R_32F, 8, b, CUDA_R_32F, 8, beta, c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F_FAST_TF32, any))
    TRY(int, int, cublasGemmEx(h, t, n, 8, 8, 16, &whole, bytes.at, CUDA_R_8I, 16, bytes.at, CUDA_R_8I, 16, &whole, c, CUDA_R_32I, 8, CUBLAS_COMPUTE_32I, any))
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    S(cublasSdot(h, 50, a, 1, b, 1, c + 5)) S(cublasSaxpy(h, 20, a + 1, b, 1, c, 1))
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);

    S(cublasSgemm(h, n, n, 5, 6, 0, alpha, a, 8, b, 9, beta, c, 10)) S(cublasSaxpy(h, -1, alpha, a, 1, c, 1)) S(cublasIsamax(h, 0, a, 1, &index))
    if (getenv("NO_MISTAKES")) return cublasDestroy(h);
    S(cublasSgemm(h, n, n, 5, 6, 7, alpha, a, 4, b, 9, beta, c, 10)) S(cublasSgemm(h, n, t, 5, 8, 7, alpha, a, 5, b, 7, beta, c, 10))
    S(cublasSgemm(h, n, n, -5, 6, 7, alpha, a, 8, b, 9, beta, c, 10)) S(cublasSgemv(h, n, 5, 7, alpha, a, 6, b, 0, beta, c, 1))
    S(cublasSgemm(0, n, n, 5, 6, 7, alpha, a, 8, b, 9, beta, c, 10)) S(cublasSetVector(5, 4, scalars, 0, c, 1))
    S(cublasGemmEx(h, n, n, 8, 8, 8, alpha, a, CUDA_R_32F, 8, halves.at, CUDA_R_16F, 8, beta, c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, any))
    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15})
        printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
    float* on_host = new float[64]();
    printf("host pointer: %d", cublasSscal(h, 64, &two, on_host, 1));
    printf(", then %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
