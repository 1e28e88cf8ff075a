// The timers of <windows.h>, for programs written in Visual Studio. shim/assembly.py leads them to the virtual clock.
#pragma once
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gputui/host/bridge.h"

#define WINAPI
#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

typedef int BOOL, LONG;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;
#define __int64 long long

typedef union _LARGE_INTEGER {
    struct {
        DWORD LowPart;
        LONG HighPart;
    };
    LONGLONG QuadPart;
} LARGE_INTEGER;

GPUTUI_EXTERN BOOL QueryPerformanceCounter(LARGE_INTEGER* count);
GPUTUI_EXTERN BOOL QueryPerformanceFrequency(LARGE_INTEGER* frequency);
GPUTUI_EXTERN DWORD GetTickCount(void);
GPUTUI_EXTERN ULONGLONG GetTickCount64(void);
GPUTUI_EXTERN DWORD timeGetTime(void);

static inline void Sleep(DWORD ms) {
    struct timespec span = {(time_t)(ms / 1000), (long)(ms % 1000) * 1000000};
    nanosleep(&span, 0);
}
