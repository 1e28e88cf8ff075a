// Asynchronous copies from global to shared memory. Each is done at once, so there is nothing to wait for.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
GPUTUI_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
    if (zeros) {
        for (size_t i = 0; i < bytes; ++i) ((char*)to)[i] = i < bytes - zeros ? ((const char*)from)[i] : 0;
    } else if (bytes == 16) {
        *(int4*)to = *(const int4*)from;
    } else if (bytes == 8) {
        *(int2*)to = *(const int2*)from;
    } else {
        *(int*)to = *(const int*)from;
    }
}
GPUTUI_DEVICE void __pipeline_commit() {}
GPUTUI_DEVICE void __pipeline_wait_prior(size_t batches) {}
#endif
