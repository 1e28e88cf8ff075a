// What the shim's files share with one another and with native.py. Plain C, so that it never needs libc++.
#pragma once
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include <stdint.h>

#include "../include/gputui/host/bridge.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

enum { MOST_FRAMES = 64 };

typedef struct {
    int64_t wall, cpu;
} Times;

typedef enum {
    NO_CRASH,
    BAD_ADDRESS,
    STACK_OVERFLOW,
    BAD_ARITHMETIC,
    BAD_INSTRUCTION,
    ABORTED,
    CLOSED_PIPE,
    LOCATED
} CrashKind;

// Where a thread was when it crashed, or when it was asked. `kind` is written last.
typedef struct {
    volatile int64_t kind;
    uint64_t address;
    void* frames[MOST_FRAMES];
} CrashInfo;

typedef struct {
    int (*serve)(const char* name, const void* site, const gputui_word* arguments);
    Times host;  // The real time that the program's own code had taken when the current call began.
    Times lead;  // How far the virtual clock is ahead of that. Python sets it.
    CrashInfo crash, location;
    // Set when the checker protects pages. Says whether a faulting access may be tried again.
    int (*handle_page_fault)(uint64_t address, const CrashInfo* where);
    // Thrust makes its calls from its own functions, so the user's line is further up the stack.
    int64_t notes_callers;
    void* callers[MOST_FRAMES];
} Bridge;

EXPORT extern Bridge gputui_bridge;

// Whether a crash on this thread, now, is gputui's own rather than the program's.
int gputui_in_python(void);

// Calls the Python function `name` on behalf of the code at `site`.
int gputui_call_from(const void* site, const char* name, const gputui_word* arguments);

void gputui_note_callers(void);
void gputui_start_clock(void);
void gputui_pause_clock(void);
void gputui_resume_clock(void);
void gputui_watch_for_crashes(void);
