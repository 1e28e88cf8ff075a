// cuBLAS. Each routine is declared once, for every type.
#pragma once
#pragma clang system_header

#include <stdint.h>

#include "cuComplex.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#endif

#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VERSION 130000

#define GPUTUI_BLAS_STATUSES(each)                                                                                  \
    each(SUCCESS, 0, "success") each(NOT_INITIALIZED, 1, "the library was not initialized")                         \
    each(ALLOC_FAILED, 3, "the resource allocation failed")                                                         \
    each(INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function")                          \
    each(ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device")                 \
    each(MAPPING_ERROR, 11, "an access to GPU memory space failed")                                                 \
    each(EXECUTION_FAILED, 13, "the function failed to launch on the GPU")                                          \
    each(INTERNAL_ERROR, 14, "an internal operation failed")                                                        \
    each(NOT_SUPPORTED, 15, "the requested functionality is not supported") each(LICENSE_ERROR, 16, "the license check failed")
#define GPUTUI_MEMBER(name, code, text) CUBLAS_STATUS_##name = code,
#define GPUTUI_NAME(name, code, text) status == code ? "CUBLAS_STATUS_" #name:
#define GPUTUI_TEXT(name, code, text) status == code ? text:
typedef enum { GPUTUI_BLAS_STATUSES(GPUTUI_MEMBER) } cublasStatus_t;
GPUTUI_API const char* cublasGetStatusName(cublasStatus_t status) {
    return GPUTUI_BLAS_STATUSES(GPUTUI_NAME) "<unknown>";
}
GPUTUI_API const char* cublasGetStatusString(cublasStatus_t status) {
    return GPUTUI_BLAS_STATUSES(GPUTUI_TEXT) "<unknown>";
}
#undef GPUTUI_STATUS_OF_cublas
#define GPUTUI_STATUS_OF_cublas cublasStatus_t

typedef struct cublasContext* cublasHandle_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_64F_PEDANTIC,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;
typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_ALGO1,
    CUBLAS_GEMM_ALGO23 = 23,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP = 115,
} cublasGemmAlgo_t;

#define GPUTUI_WITH_HANDLE(...) (cublasHandle_t handle, __VA_ARGS__)
#define GPUTUI_BLAS(name, parameters, ...) \
    GPUTUI_API cublasStatus_t cublas##name GPUTUI_WITH_HANDLE parameters { GPUTUI_ROUTINE(cublasStatus_t, handle, __VA_ARGS__); }

GPUTUI_API cublasStatus_t cublasCreate(cublasHandle_t* handle) { GPUTUI_ROUTINE(cublasStatus_t, handle); }
GPUTUI_API cublasStatus_t cublasDestroy(cublasHandle_t handle) { GPUTUI_ROUTINE(cublasStatus_t, handle); }
GPUTUI_API cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version) {
    GPUTUI_ROUTINE(cublasStatus_t, version);
}
GPUTUI_API cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* room, size_t size) {
    return CUBLAS_STATUS_SUCCESS;
}
GPUTUI_API cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
    return CUBLAS_STATUS_SUCCESS;
}
GPUTUI_BLAS(SetStream, (cudaStream_t stream), stream)
GPUTUI_BLAS(GetStream, (cudaStream_t * stream), stream)
GPUTUI_BLAS(SetPointerMode, (cublasPointerMode_t mode), mode)
GPUTUI_BLAS(GetPointerMode, (cublasPointerMode_t * mode), mode)
GPUTUI_BLAS(SetMathMode, (cublasMath_t mode), mode)
GPUTUI_BLAS(GetMathMode, (cublasMath_t * mode), mode)

#define GPUTUI_TRANSFER(name, ...)                                                                                  \
    GPUTUI_API cublasStatus_t cublas##name(GPUTUI_SIZES, int size, const void *from, int step, void *to, int to_step) { \
        GPUTUI_ROUTINE(cublasStatus_t, __VA_ARGS__, size, from, step, to, to_step);                                 \
    }                                                                                                               \
    GPUTUI_API cublasStatus_t cublas##name##Async(GPUTUI_SIZES, int size, const void *from, int step, void *to, int to_step, \
                                                  cudaStream_t stream) {                                            \
        GPUTUI_ROUTINE(cublasStatus_t, __VA_ARGS__, size, from, step, to, to_step, stream);                         \
    }
#define GPUTUI_SIZES int count
GPUTUI_TRANSFER(SetVector, count)
GPUTUI_TRANSFER(GetVector, count)
#undef GPUTUI_SIZES
#define GPUTUI_SIZES int rows, int columns
GPUTUI_TRANSFER(SetMatrix, rows, columns)
GPUTUI_TRANSFER(GetMatrix, rows, columns)

// S and t are the type's letter, and Sums the letters of a real result from it.
#define GPUTUI_LEVEL_1(S, t, Sums, T, Real) \
    GPUTUI_BLAS(I##t##amax, (int n, const T *x, int x_step, int *result), n, x, x_step, result) \
    GPUTUI_BLAS(I##t##amin, (int n, const T *x, int x_step, int *result), n, x, x_step, result) \
    GPUTUI_BLAS(Sums##asum, (int n, const T *x, int x_step, Real *result), n, x, x_step, result) \
    GPUTUI_BLAS(Sums##nrm2, (int n, const T *x, int x_step, Real *result), n, x, x_step, result) \
    GPUTUI_BLAS(S##axpy, (int n, const T *alpha, const T *x, int x_step, T *y, int y_step), n, alpha, x, x_step, y, \
                y_step) \
    GPUTUI_BLAS(S##scal, (int n, const T *alpha, T *x, int x_step), n, alpha, x, x_step) \
    GPUTUI_BLAS(S##copy, (int n, const T *x, int x_step, T *y, int y_step), n, x, x_step, y, y_step) \
    GPUTUI_BLAS(S##swap, (int n, T *x, int x_step, T *y, int y_step), n, x, x_step, y, y_step)

#define GPUTUI_LEVEL_2(S, T) \
    GPUTUI_BLAS(S##gemv, (cublasOperation_t op, int m, int n, const T *alpha, const T *a, int lda, const T *x, int \
                x_step, const T *beta, T *y, int y_step), op, m, n, alpha, a, lda, x, x_step, beta, y, y_step) \
    GPUTUI_BLAS(S##symv, (cublasFillMode_t fill, int n, const T *alpha, const T *a, int lda, const T *x, int x_step, \
                const T *beta, T *y, int y_step), fill, n, alpha, a, lda, x, x_step, beta, y, y_step) \
    GPUTUI_BLAS(S##syr, (cublasFillMode_t fill, int n, const T *alpha, const T *x, int x_step, T *a, int lda), fill, \
                n, alpha, x, x_step, a, lda) \
    GPUTUI_BLAS(S##trmv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, int n, const T *a, \
                int lda, T *x, int x_step), fill, op, diagonal, n, a, lda, x, x_step) \
    GPUTUI_BLAS(S##trsv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, int n, const T *a, \
                int lda, T *x, int x_step), fill, op, diagonal, n, a, lda, x, x_step)

#define GPUTUI_PRODUCTS(S, T) \
    GPUTUI_BLAS(S##gemm, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const T *alpha, const \
                T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc), a_op, b_op, m, n, k, alpha, a, \
                lda, b, ldb, beta, c, ldc) \
    GPUTUI_BLAS(S##gemmBatched, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const T \
                *alpha, const T *const a[], int lda, const T *const b[], int ldb, const T *beta, T *const c[], int \
                ldc, int batch), a_op, b_op, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, batch) \
    GPUTUI_BLAS(S##gemmStridedBatched, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const T \
                *alpha, const T *a, int lda, long long a_stride, const T *b, int ldb, long long b_stride, const T \
                *beta, T *c, int ldc, long long c_stride, int batch), a_op, b_op, m, n, k, alpha, a, lda, a_stride, \
                b, ldb, b_stride, beta, c, ldc, c_stride, batch)

#define GPUTUI_LEVEL_3(S, T) \
    GPUTUI_PRODUCTS(S, T) \
    GPUTUI_BLAS(S##symm, (cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T *alpha, const T *a, \
                int lda, const T *b, int ldb, const T *beta, T *c, int ldc), side, fill, m, n, alpha, a, lda, b, \
                ldb, beta, c, ldc) \
    GPUTUI_BLAS(S##syrk, (cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T *alpha, const T *a, int \
                lda, const T *beta, T *c, int ldc), fill, op, n, k, alpha, a, lda, beta, c, ldc) \
    GPUTUI_BLAS(S##trmm, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t \
                diagonal, int m, int n, const T *alpha, const T *a, int lda, const T *b, int ldb, T *c, int ldc), \
                side, fill, op, diagonal, m, n, alpha, a, lda, b, ldb, c, ldc) \
    GPUTUI_BLAS(S##trsm, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t \
                diagonal, int m, int n, const T *alpha, const T *a, int lda, T *b, int ldb), side, fill, op, \
                diagonal, m, n, alpha, a, lda, b, ldb) \
    GPUTUI_BLAS(S##geam, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, const T *alpha, const T *a, \
                int lda, const T *beta, const T *b, int ldb, T *c, int ldc), a_op, b_op, m, n, alpha, a, lda, beta, \
                b, ldb, c, ldc) \
    GPUTUI_BLAS(S##dgmm, (cublasSideMode_t side, int m, int n, const T *a, int lda, const T *x, int x_step, T *c, \
                int ldc), side, m, n, a, lda, x, x_step, c, ldc)

#define GPUTUI_REAL(S, t, T) \
    GPUTUI_LEVEL_1(S, t, S, T, T) GPUTUI_LEVEL_2(S, T) GPUTUI_LEVEL_3(S, T) \
    GPUTUI_BLAS(S##dot, (int n, const T *x, int x_step, const T *y, int y_step, T *result), n, x, x_step, y, y_step, \
                result) \
    GPUTUI_BLAS(S##rot, (int n, T *x, int x_step, T *y, int y_step, const T *cosine, const T *sine), n, x, x_step, \
                y, y_step, cosine, sine) \
    GPUTUI_BLAS(S##ger, (int m, int n, const T *alpha, const T *x, int x_step, const T *y, int y_step, T *a, int \
                lda), m, n, alpha, x, x_step, y, y_step, a, lda)

#define GPUTUI_OF_PAIRS(S, t, Sums, r, T, Real) \
    GPUTUI_LEVEL_1(S, t, Sums, T, Real) GPUTUI_LEVEL_2(S, T) GPUTUI_LEVEL_3(S, T) \
    GPUTUI_BLAS(S##dotu, (int n, const T *x, int x_step, const T *y, int y_step, T *result), n, x, x_step, y, \
                y_step, result) \
    GPUTUI_BLAS(S##dotc, (int n, const T *x, int x_step, const T *y, int y_step, T *result), n, x, x_step, y, \
                y_step, result) \
    GPUTUI_BLAS(S##r##scal, (int n, const Real *alpha, T *x, int x_step), n, alpha, x, x_step) \
    GPUTUI_BLAS(S##geru, (int m, int n, const T *alpha, const T *x, int x_step, const T *y, int y_step, T *a, int \
                lda), m, n, alpha, x, x_step, y, y_step, a, lda)

#define GPUTUI_MIXED(How) \
    GPUTUI_BLAS(GemmEx, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const void *alpha, \
                const void *a, cudaDataType a_type, int lda, const void *b, cudaDataType b_type, int ldb, const void \
                *beta, void *c, cudaDataType c_type, int ldc, How how, cublasGemmAlgo_t algorithm), a_op, b_op, m, \
                n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, how, algorithm) \
    GPUTUI_BLAS(GemmBatchedEx, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const void \
                *alpha, const void *const a[], cudaDataType a_type, int lda, const void *const b[], cudaDataType \
                b_type, int ldb, const void *beta, void *const c[], cudaDataType c_type, int ldc, int batch, How \
                how, cublasGemmAlgo_t algorithm), a_op, b_op, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, \
                c, c_type, ldc, batch, how, algorithm) \
    GPUTUI_BLAS(GemmStridedBatchedEx, (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const \
                void *alpha, const void *a, cudaDataType a_type, int lda, long long a_stride, const void *b, \
                cudaDataType b_type, int ldb, long long b_stride, const void *beta, void *c, cudaDataType c_type, \
                int ldc, long long c_stride, int batch, How how, cublasGemmAlgo_t algorithm), a_op, b_op, m, n, k, \
                alpha, a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, batch, \
                how, algorithm)

GPUTUI_REAL(S, s, float)
GPUTUI_REAL(D, d, double)
GPUTUI_OF_PAIRS(C, c, Sc, s, cuComplex, float)
GPUTUI_OF_PAIRS(Z, z, Dz, d, cuDoubleComplex, double)
GPUTUI_MIXED(cublasComputeType_t)
GPUTUI_BLAS(SgemmEx,
            (cublasOperation_t a_op, cublasOperation_t b_op, int m, int n, int k, const float* alpha, const void* a,
             cudaDataType a_type, int lda, const void* b, cudaDataType b_type, int ldb, const float* beta, void* c,
             cudaDataType c_type, int ldc),
            a_op, b_op, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc)
#ifdef __cplusplus
GPUTUI_PRODUCTS(H, __half)
GPUTUI_MIXED(cudaDataType)
#endif

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSaxpy_v2 cublasSaxpy
#define cublasSgemv_v2 cublasSgemv
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
