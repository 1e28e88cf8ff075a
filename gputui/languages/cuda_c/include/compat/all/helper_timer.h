// The stopwatch of NVIDIA's samples, in milliseconds.
#pragma once
#pragma clang system_header

#include "omp.h"

struct StopWatchInterface {
    double total, started;
    int laps;
    bool running;
};

#define GPUTUI_STOPWATCH static inline __attribute__((always_inline, nodebug))

GPUTUI_STOPWATCH bool sdkCreateTimer(StopWatchInterface** watch) { return *watch = new StopWatchInterface(); }
GPUTUI_STOPWATCH bool sdkDeleteTimer(StopWatchInterface** watch) { return delete *watch, *watch = nullptr, true; }
GPUTUI_STOPWATCH bool sdkStartTimer(StopWatchInterface** watch) {
    return (*watch)->started = omp_get_wtime(), (*watch)->running = true;
}

GPUTUI_STOPWATCH float sdkGetTimerValue(StopWatchInterface** watch) {
    return (*watch)->total + ((*watch)->running ? 1000 * (omp_get_wtime() - (*watch)->started) : 0);
}

GPUTUI_STOPWATCH bool sdkStopTimer(StopWatchInterface** watch) {
    **watch = {sdkGetTimerValue(watch), 0, (*watch)->laps + 1, false};
    return true;
}

GPUTUI_STOPWATCH bool sdkResetTimer(StopWatchInterface** watch) {
    **watch = {0, omp_get_wtime(), 0, (*watch)->running};
    return true;
}

GPUTUI_STOPWATCH float sdkGetAverageTimerValue(StopWatchInterface** watch) {
    return (*watch)->laps ? (*watch)->total / (*watch)->laps : 0;
}
