// A thread that crashes leaves its stack in the bridge and stops, so that Python can explain it and send the profile.
#include "shim.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void capture(void** frames, int most);
static void stop_thread(void);

// Frames hold return addresses, which lie just after their instruction; `at` is made to look like one.
static void note(CrashInfo* info, CrashKind kind, uintptr_t at, uintptr_t address) {
    info->address = address;
    info->frames[0] = (void*)(at + 1);
    capture(info->frames + 1, MOST_FRAMES - 1);
    atomic_thread_fence(memory_order_release);
    info->kind = kind;
}

void gputui_note_callers(void) { capture(gputui_bridge.callers, MOST_FRAMES); }

static int is_handled(uintptr_t at, uintptr_t address) {
    if (!gputui_bridge.handle_page_fault) return 0;
    CrashInfo where = {0};
    note(&where, LOCATED, at, address);
    return gputui_bridge.handle_page_fault(address, &where);
}

static void crash(CrashKind kind, uintptr_t at, uintptr_t address) {
    static atomic_flag crashed = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&crashed)) {
        fflush(stdout);
        note(&gputui_bridge.crash, kind, at, address);
    }
    for (;;) stop_thread();
}

// glibc finds a double free only once it holds a lock that Python needs too, so this looks first.
void gputui_free(void* block) {
#ifdef __GLIBC__
    if (block && !malloc_usable_size(block)) {
        fflush(stdout);
        fputs("free(): the block was freed already, was overrun, or did not come from malloc\n", stderr);
        abort();
    }
#endif
    free(block);
}

#ifdef _WIN32
#include <windows.h>

#ifdef __aarch64__
#define PROGRAM_COUNTER Pc
#else
#define PROGRAM_COUNTER Rip
#endif

static HANDLE main_thread;

static void capture(void** frames, int most) { RtlCaptureStackBackTrace(0, most, frames, NULL); }
static void stop_thread(void) { Sleep(INFINITE); }
static void on_abort(int number) { crash(ABORTED, 0, 0); }

// The handler runs on what is left of that same stack, which may be one page: too little to flush or to unwind.
static void overflow(uintptr_t at) {
    gputui_bridge.crash.frames[0] = (void*)(at + 1);
    atomic_thread_fence(memory_order_release);
    gputui_bridge.crash.kind = STACK_OVERFLOW;
    for (;;) stop_thread();
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
    EXCEPTION_RECORD* record = exception->ExceptionRecord;
    uintptr_t at = (uintptr_t)record->ExceptionAddress;
    if (record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION && is_handled(at, record->ExceptionInformation[1]))
        return EXCEPTION_CONTINUE_EXECUTION;
    if (!gputui_in_python()) switch (record->ExceptionCode) {
        case EXCEPTION_ACCESS_VIOLATION: crash(BAD_ADDRESS, at, record->ExceptionInformation[1]);
        case EXCEPTION_STACK_OVERFLOW: overflow(at);
        case EXCEPTION_INT_DIVIDE_BY_ZERO: crash(BAD_ARITHMETIC, at, 0);
        case EXCEPTION_ILLEGAL_INSTRUCTION: crash(BAD_INSTRUCTION, at, 0);
        }
    return EXCEPTION_CONTINUE_SEARCH;
}

void gputui_watch_for_crashes(void) {
    ULONG handler_stack = 1 << 16;
    SetThreadStackGuarantee(&handler_stack);
    main_thread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
    AddVectoredExceptionHandler(1, on_exception);
    signal(SIGABRT, on_abort);
}

// Steps from a frame of another thread to its caller's. A function with no entry in the tables uses no stack.
static void unwind(CONTEXT* context) {
    ULONG64 module, frame;
    void* handler_data;
    PRUNTIME_FUNCTION function = RtlLookupFunctionEntry(context->PROGRAM_COUNTER, &module, NULL);
    if (function) {
        RtlVirtualUnwind(0, module, context->PROGRAM_COUNTER, function, context, &handler_data, &frame, NULL);
        return;
    }
#ifdef __aarch64__
    context->Pc = context->Lr;
#else
    context->Rip = IsBadReadPtr((void*)context->Rsp, 8) ? 0 : *(DWORD64*)context->Rsp, context->Rsp += 8;
#endif
}

EXPORT void gputui_locate_main_thread(void) {
    CONTEXT context = {.ContextFlags = CONTEXT_FULL};
    if (!main_thread || SuspendThread(main_thread) == (DWORD)-1) return;
    memset(gputui_bridge.location.frames, 0, sizeof gputui_bridge.location.frames);
    if (GetThreadContext(main_thread, &context))
        for (int depth = 0; depth < MOST_FRAMES && context.PROGRAM_COUNTER; depth++, unwind(&context))
            gputui_bridge.location.frames[depth] = (char*)context.PROGRAM_COUNTER + (depth == 0);
    ResumeThread(main_thread);
    gputui_bridge.location.kind = LOCATED;
}

EXPORT int gputui_move(void* to, const void* source, size_t size) {
    if (IsBadReadPtr(source, size)) return 1;
    if (IsBadWritePtr(to, size)) return 2;
    memmove(to, source, size);
    return 0;
}
#else
#include <pthread.h>
#include <setjmp.h>
#include <sys/ucontext.h>
#include <unistd.h>

#if defined __APPLE__ && defined __aarch64__
#define PROGRAM_COUNTER uc_mcontext->__ss.__pc
#define STACK_POINTER uc_mcontext->__ss.__sp
#elif defined __APPLE__
#define PROGRAM_COUNTER uc_mcontext->__ss.__rip
#define STACK_POINTER uc_mcontext->__ss.__rsp
#elif defined __aarch64__
#define PROGRAM_COUNTER uc_mcontext.pc
#define STACK_POINTER uc_mcontext.sp
#else
#define PROGRAM_COUNTER uc_mcontext.gregs[REG_RIP]
#define STACK_POINTER uc_mcontext.gregs[REG_RSP]
#endif

#if __has_include(<execinfo.h>)
#include <execinfo.h>
static void capture(void** frames, int most) { backtrace(frames, most); }
#else
static void capture(void** frames, int most) {}
#endif

enum { NEAR_THE_STACK = 1 << 16, PATIENCE_SECONDS = 15 };
static const int FATAL[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction earlier[NSIG];
static pthread_t main_thread;
static uintptr_t stack_top;
static _Thread_local sigjmp_buf* volatile rescue;
static _Thread_local volatile uintptr_t rescued_at;

// The crash may have left a lock held that Python needs. Then it is better to die than to hang.
static void stop_thread(void) {
    for (unsigned left = PATIENCE_SECONDS; left;) left = sleep(left);
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
}

static CrashKind kind_of(int number, uintptr_t address, uintptr_t stack) {
    if (number == SIGABRT) return ABORTED;
    if (number == SIGFPE) return BAD_ARITHMETIC;
    if (number == SIGILL || number == SIGTRAP) return BAD_INSTRUCTION;
    int on_main_thread = pthread_equal(pthread_self(), main_thread);
    return on_main_thread && address + NEAR_THE_STACK > stack && address < stack_top ? STACK_OVERFLOW : BAD_ADDRESS;
}

static void on_fatal(int number, siginfo_t* signal, void* context) {
    const ucontext_t* thread = context;
    uintptr_t address = (uintptr_t)signal->si_addr;
    int is_access = number == SIGSEGV || number == SIGBUS;
    if (is_access && kind_of(number, address, thread->STACK_POINTER) == BAD_ADDRESS &&
        is_handled(thread->PROGRAM_COUNTER, address))
        return;
    if (rescue) {
        rescued_at = address;
        siglongjmp(*rescue, 1);
    }
    if (!gputui_in_python()) crash(kind_of(number, address, thread->STACK_POINTER), thread->PROGRAM_COUNTER, address);
    sigaction(number, &earlier[number], NULL);  // Python cannot go on, so the worker's parent must tell of it.
    raise(number);
}

static void on_question(int number, siginfo_t* signal, void* context) {
    note(&gputui_bridge.location, LOCATED, ((ucontext_t*)context)->PROGRAM_COUNTER, 0);
}

// Python ignores this signal, but a C program ends when its reader has gone.
static void on_closed_pipe(int number) {
    if (!gputui_bridge.crash.kind) gputui_bridge.crash.kind = CLOSED_PIPE;
}

void gputui_watch_for_crashes(void) {
    static char handler_stack[1 << 18];
    void* frame;
    capture(&frame, 1);  // The first use loads a library, which a signal handler must not do.
    main_thread = pthread_self(), stack_top = (uintptr_t)&frame;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fatal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < sizeof FATAL / sizeof *FATAL; i++) sigaction(FATAL[i], &action, &earlier[FATAL[i]]);
    signal(SIGPIPE, on_closed_pipe);
    sigaction(SIGURG, &(struct sigaction){.sa_sigaction = on_question, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
}

EXPORT void gputui_locate_main_thread(void) {
    if (stack_top) pthread_kill(main_thread, SIGURG);
}

// A memmove that survives the program's bad pointers. Returns 1 if `source` is bad, and 2 if `to` is.
EXPORT int gputui_move(void* to, const void* source, size_t size) {
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        rescue = NULL;
        return rescued_at - (uintptr_t)to < size || (uintptr_t)to >> 48 ? 2 : 1;
    }
    rescue = &here;
    atomic_signal_fence(memory_order_seq_cst);
    memmove(to, source, size);
    atomic_signal_fence(memory_order_seq_cst);
    rescue = NULL;
    return 0;
}
#endif
