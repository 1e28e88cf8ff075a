// What programs borrow from the helpers of NVIDIA's samples. A program's own copy of them goes before this one.
#pragma once
#pragma clang system_header

#include <stdio.h>
#include <stdlib.h>

#include "cuda_runtime.h"
#include "helper_string.h"

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

#define checkCudaErrors(call) gputui_exit_on_error((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) gputui_exit_on_error(cudaGetLastError(), message, __FILE__, __LINE__)

GPUTUI_API void gputui_exit_on_error(cudaError_t error, const char* what, const char* file, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error at %s:%d code=%d(%s) \"%s\"\n", file, line, (int)error, cudaGetErrorName(error), what);
    exit(EXIT_FAILURE);
}

GPUTUI_API int _ConvertSMVer2Cores(int major, int minor) {
    if (major <= 3) return major == 1 ? 8 : major == 3 ? 192 : minor ? 48 : 32;
    return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

GPUTUI_API int gpuGetMaxGflopsDeviceId(void) { return 0; }

GPUTUI_API int findCudaDevice(int argc, const char** argv) {
    cudaDeviceProp device;
    checkCudaErrors(cudaSetDevice(getCmdLineArgumentInt(argc, argv, "device")));
    checkCudaErrors(cudaGetDeviceProperties(&device, 0));
    printf("GPU Device 0: \"%s\" with compute capability %d.%d\n\n", device.name, device.major, device.minor);
    return 0;
}
