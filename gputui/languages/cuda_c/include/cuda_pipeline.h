// Asynchronous copies from global to shared memory. Before compute capability 8.0 they are plain ones.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
#define GPUTUI_ASYNC_COPY(size) \
    if (bytes == size) asm volatile("cp.async.ca.shared.global [%0], [%1], " #size ", %2;" ::"l"(to), "l"(from), "r"(size - zeros));

GPUTUI_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
#if __CUDA_ARCH__ >= 800
    GPUTUI_ASYNC_COPY(4)
    GPUTUI_ASYNC_COPY(8)
    GPUTUI_ASYNC_COPY(16)
#else
    if (zeros) {
        for (size_t i = 0; i < bytes; ++i) ((char*)to)[i] = i < bytes - zeros ? ((const char*)from)[i] : 0;
    } else if (bytes == 16) {
        *(int4*)to = *(const int4*)from;
    } else if (bytes == 8) {
        *(int2*)to = *(const int2*)from;
    } else {
        *(int*)to = *(const int*)from;
    }
#endif
}
GPUTUI_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;"); }
GPUTUI_DEVICE void __pipeline_wait_prior(size_t batches) {
    asm volatile("cp.async.wait_group %0;" ::"r"(int(batches)));
}
#endif
