// CUDA's keywords, as clang's attributes.
#pragma once

#ifdef __CUDA__
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88
#define GPUTUI_CUDA_ONLY(...) __attribute__((__VA_ARGS__))
#else
#define GPUTUI_CUDA_ONLY(...)
#endif

#define __host__ GPUTUI_CUDA_ONLY(host)
#define __device__ GPUTUI_CUDA_ONLY(device)
#define __global__ GPUTUI_CUDA_ONLY(global)
#define __shared__ GPUTUI_CUDA_ONLY(shared)
#define __constant__ GPUTUI_CUDA_ONLY(constant)
#ifdef __CUDA_ARCH__
#define __managed__ __attribute__((device, section(".managed")))
#else
#define __managed__ __device__
#endif
#define __grid_constant__
#define __launch_bounds__(...) GPUTUI_CUDA_ONLY(launch_bounds(__VA_ARGS__))
#define __maxnreg__(registers)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// For our own functions. With no debug information, their work is charged to the line that calls them.
#define GPUTUI_DEVICE __device__ inline __attribute__((always_inline, nodebug))
#define GPUTUI_BOTH __host__ GPUTUI_DEVICE
// A template loses to a plain function of the same signature, so a program may define its own.
#define GPUTUI_REPLACEABLE template <int = 0>
#define GPUTUI_LIBDEVICE extern "C" __device__ __attribute__((const, nothrow, noconvergent))
#define GPUTUI_DROPPED(advice) __attribute__((deprecated("gputui: " advice)))
