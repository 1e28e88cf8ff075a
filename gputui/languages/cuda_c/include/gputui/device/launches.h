// The runtime API as device code has it. executor/children.py serves the requests.
#pragma once

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

namespace __gputui {
enum Request : long long { LAUNCH, GET_ERROR, PEEK_AT_ERROR, NEW_STREAM };
__device__ long long ask(Request, const void* arguments = 0) __asm__("gputui.device_call");
__device__ void wait_for_children() __asm__("gputui.child_barrier");
}

// clang turns <<<...>>> into calls of these two. toolchain/device_launches.py makes the buffer, and names the kernel.
extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" GPUTUI_DEVICE cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                                                      unsigned shared = 0, cudaStream_t stream = 0) {
    struct {
        void *kernel, *parameters, *stream;
        dim3 grid, block;
        unsigned shared;
    } launch = {kernel, parameters, stream, grid, block, shared};
    return cudaError_t(__gputui::ask(__gputui::LAUNCH, &launch));
}

GPUTUI_DEVICE cudaError_t cudaGetLastError() { return cudaError_t(__gputui::ask(__gputui::GET_ERROR)); }
GPUTUI_DEVICE cudaError_t cudaPeekAtLastError() { return cudaError_t(__gputui::ask(__gputui::PEEK_AT_ERROR)); }
GPUTUI_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return *stream = cudaStream_t(__gputui::ask(__gputui::NEW_STREAM)), cudaSuccess;
}
GPUTUI_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaSuccess; }

// A thread's launches run in the order in which it made them, so every wait for an event is met.
GPUTUI_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return *event = 0, cudaSuccess;
}
GPUTUI_DEVICE cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0) { return cudaSuccess; }
GPUTUI_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0) {
    return cudaSuccess;
}
GPUTUI_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t event) { return cudaSuccess; }

GPUTUI_DEVICE cudaError_t cudaMalloc(void** pointer, size_t size) {
    return (*pointer = malloc(size)) ? cudaSuccess : cudaErrorMemoryAllocation;
}
GPUTUI_DEVICE cudaError_t cudaFree(void* pointer) { return free(pointer), cudaSuccess; }

GPUTUI_DROPPED("launch the work that follows into cudaStreamTailLaunch")
GPUTUI_DEVICE cudaError_t cudaDeviceSynchronize() { return __gputui::wait_for_children(), cudaSuccess; }

GPUTUI_DEVICE const char* cudaGetErrorString(cudaError_t error) {
#define GPUTUI_ERROR(name, code, text) if (error == code) return text;
#include "gputui/host/errors.def"
#undef GPUTUI_ERROR
    return "unrecognized error code";
}

// Kernels never overlap within a stream here, so one that may start early has nothing to wait for.
GPUTUI_DEVICE void cudaGridDependencySynchronize() {}
GPUTUI_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
