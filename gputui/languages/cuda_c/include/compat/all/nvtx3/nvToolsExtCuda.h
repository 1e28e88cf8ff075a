// Names for CUDA's objects are accepted and not recorded.
#pragma once
#include "cuda_runtime.h"
#include "nvToolsExt.h"

static inline void nvtxNameCudaDeviceA(int device, const char* name) {}
static inline void nvtxNameCudaStreamA(cudaStream_t stream, const char* name) {}
static inline void nvtxNameCudaEventA(cudaEvent_t event, const char* name) {}
