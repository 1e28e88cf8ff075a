// How an API function reaches the Python function of the same name in host_api/:
//
//     GPUTUI_API cudaError_t cudaFree(void *pointer) { return GPUTUI_CALL(pointer); }
//
// Arguments travel as 64-bit words, so a struct is passed by its address.
#pragma once

#ifdef __cplusplus
#define GPUTUI_EXTERN extern "C"
#define GPUTUI_DEFAULT(value) = value
#else
#define GPUTUI_EXTERN extern
#define GPUTUI_DEFAULT(value)
#endif

// With no lines of its own, the function's code belongs to the user's line that calls it.
#define GPUTUI_API static inline __attribute__((always_inline, nodebug))
#define GPUTUI_DROPPED(advice) __attribute__((deprecated("gputui: " advice)))

typedef unsigned long long gputui_word;

// Its return address names the user's line, so two calls must never be merged into one.
GPUTUI_EXTERN __attribute__((nomerge, not_tail_called, nothrow)) int gputui_call(const char* name,
                                                                                 const gputui_word* arguments);

#define GPUTUI_CALL(...)                                             \
    (__extension__({                                                 \
        const gputui_word words_[] = {GPUTUI_WORDS(__VA_ARGS__)};    \
        (cudaError_t) gputui_call(__func__, words_);                 \
    }))

#define GPUTUI_WORDS(...) GPUTUI_TEN_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define GPUTUI_TEN_WORDS(a, b, c, d, e, f, g, h, i, j, ...)                                   \
    (gputui_word)(a), (gputui_word)(b), (gputui_word)(c), (gputui_word)(d), (gputui_word)(e), \
        (gputui_word)(f), (gputui_word)(g), (gputui_word)(h), (gputui_word)(i), (gputui_word)(j)
