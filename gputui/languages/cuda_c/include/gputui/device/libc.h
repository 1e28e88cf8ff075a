// The parts of the C and C++ libraries that a kernel may call.
#pragma once

extern "C" {
__device__ int printf(const char* format, ...);
__device__ __attribute__((noreturn)) void __assertfail(const char* text, const char* file, unsigned line,
                                                       const char* function, size_t);
}

// What `assert` calls with glibc, on macOS and on Windows.
GPUTUI_DEVICE void __assert_fail(const char* text, const char* file, unsigned line, const char* function) {
    __assertfail(text, file, line, function, 1);
}
GPUTUI_DEVICE void __assert_rtn(const char* function, const char* file, int line, const char* text) {
    __assertfail(text, file, line, function, 1);
}
GPUTUI_DEVICE void _assert(const char* text, const char* file, unsigned line) { __assertfail(text, file, line, "", 1); }
GPUTUI_DEVICE void __trap() { __builtin_trap(); }
GPUTUI_DEVICE void __brkpt() { __builtin_trap(); }
extern "C" __device__ inline __attribute__((nodebug)) void __cxa_pure_virtual() { __builtin_trap(); }

GPUTUI_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
GPUTUI_DEVICE long clock() { return clock64(); }

GPUTUI_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
GPUTUI_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

namespace __gputui {
__device__ void* allocate(unsigned long long bytes) __asm__("gputui.malloc");
__device__ void release(void* memory) __asm__("gputui.free");
}

GPUTUI_DEVICE void* malloc(size_t bytes) { return __gputui::allocate(bytes); }
GPUTUI_DEVICE void free(void* memory) { __gputui::release(memory); }

#define GPUTUI_ALLOCATORS(brackets)                                                              \
    GPUTUI_DEVICE void* operator new brackets(size_t bytes) { return malloc(bytes); }            \
    GPUTUI_DEVICE void* operator new brackets(size_t, void* place) noexcept { return place; }    \
    GPUTUI_DEVICE void operator delete brackets(void* memory) noexcept { free(memory); }         \
    GPUTUI_DEVICE void operator delete brackets(void* memory, size_t) noexcept { free(memory); } \
    GPUTUI_DEVICE void operator delete brackets(void*, void*) noexcept {}
GPUTUI_ALLOCATORS()
GPUTUI_ALLOCATORS([])
