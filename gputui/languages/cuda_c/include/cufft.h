// cuFFT. Every plan is made by way of cufftMakePlanMany.
#pragma once
#pragma clang system_header

#include "cuComplex.h"
#include "library_types.h"

#define _CUFFT_H_
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
#define GPUTUI_STATUS_OF_cufft cufftResult

typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR,
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED,
} cufftResult,
    cufftResult_t;
typedef enum cufftType_t {
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_C2C = 0x29,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c,
    CUFFT_Z2Z = 0x69,
} cufftType;
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

GPUTUI_API cufftResult cufftCreate(cufftHandle* plan) { GPUTUI_ROUTINE(cufftResult, plan); }
GPUTUI_API cufftResult cufftDestroy(cufftHandle plan) { GPUTUI_ROUTINE(cufftResult, plan); }
GPUTUI_API cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    GPUTUI_ROUTINE(cufftResult, plan, stream);
}
GPUTUI_API cufftResult cufftGetSize(cufftHandle plan, size_t* size) { GPUTUI_ROUTINE(cufftResult, plan, size); }
GPUTUI_API cufftResult cufftSetAutoAllocation(cufftHandle plan, int is_on) { return CUFFT_SUCCESS; }
GPUTUI_API cufftResult cufftSetWorkArea(cufftHandle plan, void* room) { return CUFFT_SUCCESS; }

GPUTUI_API cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* sizes, int* outer_in, int in_stride,
                                         int in_distance, int* outer_out, int out_stride, int out_distance,
                                         cufftType type, int batch, size_t* work) {
    GPUTUI_ROUTINE(cufftResult, plan, rank, sizes, outer_in, in_stride, in_distance, outer_out, out_stride,
                   out_distance, type, batch, work);
}
GPUTUI_API cufftResult cufftMakePlan1d(cufftHandle plan, int x, cufftType type, int batch, size_t* work) {
    return cufftMakePlanMany(plan, 1, &x, 0, 1, 0, 0, 1, 0, type, batch, work);
}
GPUTUI_API cufftResult cufftMakePlan2d(cufftHandle plan, int x, int y, cufftType type, size_t* work) {
    int sizes[] = {x, y};
    return cufftMakePlanMany(plan, 2, sizes, 0, 1, 0, 0, 1, 0, type, 1, work);
}
GPUTUI_API cufftResult cufftMakePlan3d(cufftHandle plan, int x, int y, int z, cufftType type, size_t* work) {
    int sizes[] = {x, y, z};
    return cufftMakePlanMany(plan, 3, sizes, 0, 1, 0, 0, 1, 0, type, 1, work);
}

#define GPUTUI_PLAN(maker, ...) cufftResult status = cufftCreate(plan); return status ? status : maker(*plan, __VA_ARGS__, 0)
GPUTUI_API cufftResult cufftPlan1d(cufftHandle* plan, int x, cufftType type, int batch) {
    GPUTUI_PLAN(cufftMakePlan1d, x, type, batch);
}
GPUTUI_API cufftResult cufftPlan2d(cufftHandle* plan, int x, int y, cufftType type) {
    GPUTUI_PLAN(cufftMakePlan2d, x, y, type);
}
GPUTUI_API cufftResult cufftPlan3d(cufftHandle* plan, int x, int y, int z, cufftType type) {
    GPUTUI_PLAN(cufftMakePlan3d, x, y, z, type);
}
GPUTUI_API cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* sizes, int* outer_in, int in_stride,
                                     int in_distance, int* outer_out, int out_stride, int out_distance, cufftType type,
                                     int batch) {
    GPUTUI_PLAN(cufftMakePlanMany, rank, sizes, outer_in, in_stride, in_distance, outer_out, out_stride, out_distance,
                type, batch);
}

#define GPUTUI_TRANSFORMS(R, C, Real, Complex)                                                              \
    GPUTUI_API cufftResult cufftExec##C##2##C(cufftHandle plan, Complex *in, Complex *out, int direction) { \
        GPUTUI_ROUTINE(cufftResult, plan, in, out, direction);                                              \
    }                                                                                                       \
    GPUTUI_API cufftResult cufftExec##R##2##C(cufftHandle plan, Real *in, Complex *out) {                   \
        GPUTUI_ROUTINE(cufftResult, plan, in, out, CUFFT_FORWARD);                                          \
    }                                                                                                       \
    GPUTUI_API cufftResult cufftExec##C##2##R(cufftHandle plan, Complex *in, Real *out) {                   \
        GPUTUI_ROUTINE(cufftResult, plan, in, out, CUFFT_INVERSE);                                          \
    }
GPUTUI_TRANSFORMS(R, C, float, cuComplex)
GPUTUI_TRANSFORMS(D, Z, double, cuDoubleComplex)
