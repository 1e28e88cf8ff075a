// The few parts of the C++ runtime that a C-style program needs: new, delete, destructors and local statics.
// With these, such a program links without libc++, which takes a minute to build.
#include <stdio.h>
#include <stdlib.h>

[[noreturn]] static void give_up(const char* reason) {
    fprintf(stderr, "terminate called %s\n", reason);
    abort();
}

#define REPLACEABLE __attribute__((weak))

REPLACEABLE void* operator new(size_t size) {
    if (void* memory = malloc(size ? size : 1)) return memory;
    give_up("after throwing an instance of 'std::bad_alloc'");
}
REPLACEABLE void* operator new[](size_t size) { return operator new(size); }
REPLACEABLE void operator delete(void* memory) noexcept { free(memory); }
REPLACEABLE void operator delete[](void* memory) noexcept { operator delete(memory); }
REPLACEABLE void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
REPLACEABLE void operator delete[](void* memory, size_t) noexcept { operator delete(memory); }

namespace std {
[[noreturn]] void terminate() noexcept { give_up("without an active exception"); }
}  // namespace std

extern "C" {
// A guard's first byte says that the static is ready, and its second that a thread is making it so.
int __cxa_guard_acquire(char* guard) {
    while (__atomic_exchange_n(guard + 1, 1, __ATOMIC_ACQUIRE)) {}
    if (!guard[0]) return 1;
    __atomic_store_n(guard + 1, 0, __ATOMIC_RELEASE);
    return 0;
}
void __cxa_guard_abort(char* guard) { __atomic_store_n(guard + 1, 0, __ATOMIC_RELEASE); }
void __cxa_guard_release(char* guard) {
    __atomic_store_n(guard, 1, __ATOMIC_RELEASE);
    __cxa_guard_abort(guard);
}

// A program that can throw needs __cxa_throw, and so gets libc++. In any other, no handler has work to do.
int __gxx_personality_v0() { return 8; }  // _URC_CONTINUE_UNWIND, for pthread_exit.
int __gxx_personality_seh0() { return 1; }  // ExceptionContinueSearch.
void __cxa_begin_catch() { std::terminate(); }
void _Unwind_Resume() { std::terminate(); }
}
