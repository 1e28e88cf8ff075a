// What the libraries' headers share. host_api/libraries/ holds the bodies.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

typedef enum cudaDataType_t {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_R_8I = 3,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_C_16F = 6,
    CUDA_R_8U = 8,
    CUDA_R_32I = 10,
    CUDA_R_32U = 12,
    CUDA_R_16BF = 14,
    CUDA_R_8F_E4M3 = 28,
    CUDA_R_8F_E5M2 = 29,
} cudaDataType_t,
    cudaDataType;

#define GPUTUI_ROUTINE(Status, ...)                                                                        \
    const gputui_word words_[] = {GPUTUI_MANY_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)}; \
    return (Status)gputui_call(__func__, words_)
#define GPUTUI_MANY_WORDS(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, ...) \
    GPUTUI_WORDS(a, b, c, d, e, f, g, h, i, j), GPUTUI_WORDS(k, l, m, n, o, p, q, r, s, t), GPUTUI_WORDS(__VA_ARGS__)

// The toolchain puts this in place of a routine that we lack, so that only a program that reaches it is refused.
#define GPUTUI_LACKING(library, name)                                 \
    (__extension__({                                                  \
        const gputui_word words_[] = {GPUTUI_WORDS(#name, __FILE__, __LINE__)}; \
        (GPUTUI_STATUS_OF_##library) gputui_call("lacking_routine", words_);    \
    }))
