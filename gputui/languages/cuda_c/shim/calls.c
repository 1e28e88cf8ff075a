// The one door into Python. Host threads pass it one at a time, and the program's clock stands still meanwhile.
#include "shim.h"

#include <stdio.h>

#include "../include/driver_types.h"

#ifdef _WIN32
#include <windows.h>
static SRWLOCK door = SRWLOCK_INIT;
#define LOCK AcquireSRWLockExclusive
#define UNLOCK ReleaseSRWLockExclusive
#else
#include <pthread.h>
static pthread_mutex_t door = PTHREAD_MUTEX_INITIALIZER;
#define LOCK pthread_mutex_lock
#define UNLOCK pthread_mutex_unlock
#endif

Bridge gputui_bridge;
static volatile int serving;
static _Thread_local volatile enum { NEVER_CALLED, CALLING, HAS_CALLED } this_thread;

int gputui_in_python(void) { return this_thread == CALLING || (serving && this_thread == NEVER_CALLED); }

int gputui_call_from(const void* site, const char* name, const gputui_word* arguments) {
    volatile char room[32768];  // A stack that is about to overflow does so here, where it can be explained.
    room[0] = 0;
    LOCK(&door);
    gputui_pause_clock();
    if (gputui_bridge.notes_callers) gputui_note_callers();
    serving = 1, this_thread = CALLING;
    int status = gputui_bridge.serve(name, site, arguments);
    serving = 0, this_thread = HAS_CALLED;
    gputui_resume_clock();
    UNLOCK(&door);
    return status + room[0];
}

int gputui_call(const char* name, const gputui_word* arguments) {
    return gputui_call_from(__builtin_return_address(0), name, arguments);
}

// Device printf shares the program's own buffer, so the order of their lines holds.
EXPORT void gputui_print(const char* text, size_t size) { fwrite(text, 1, size, stdout); }

EXPORT void gputui_flush(void) { fflush(stdout); }

const char* cudaGetErrorName(cudaError_t error) {
#define GPUTUI_ERROR(name, code, text) if (error == code) return #name;
#include "../include/gputui/host/errors.def"
#undef GPUTUI_ERROR
    return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define GPUTUI_ERROR(name, code, text) if (error == code) return text;
#include "../include/gputui/host/errors.def"
#undef GPUTUI_ERROR
    return "unrecognized error code";
}
