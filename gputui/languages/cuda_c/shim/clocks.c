// Every way of asking the time, answered from the virtual clock. Only the first reads enter Python.
#include "shim.h"

#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>

#define SECOND 1000000000LL
#define BRIEF 20000
#define WINDOWS_TICK 100
#define READS_NOTED 1000
#define CALLER __builtin_return_address(0)

#ifdef _WIN32
#include <windows.h>

static int64_t ticks_of(FILETIME time) { return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime; }

static int64_t real_wall(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * SECOND + count.QuadPart % rate.QuadPart * SECOND / rate.QuadPart;
}

static int64_t real_cpu(void) {
    FILETIME created, ended, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return (ticks_of(kernel) + ticks_of(user)) * WINDOWS_TICK;
}

static int64_t real_date(void) {
    const int64_t ticks_before_1970 = 116444736000000000;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return (ticks_of(now) - ticks_before_1970) * WINDOWS_TICK;
}
#else
static int64_t real(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static int64_t real_wall(void) { return real(CLOCK_MONOTONIC_RAW); }
static int64_t real_cpu(void) { return real(CLOCK_PROCESS_CPUTIME_ID); }
static int64_t real_date(void) { return real(CLOCK_REALTIME); }
#endif

static atomic_flag busy = ATOMIC_FLAG_INIT;
static int paused;
static Times resumed, lead;
static int64_t start_date, start_uptime;

static void lock(void) {
    while (atomic_flag_test_and_set_explicit(&busy, memory_order_acquire)) {}
}

static void unlock(void) { atomic_flag_clear_explicit(&busy, memory_order_release); }

void gputui_start_clock(void) {
    start_date = real_date(), start_uptime = real_wall();
    gputui_resume_clock();
}

// Reading the CPU clock takes longer than the code between two CUDA calls, so a brief span counts as busy throughout.
static int64_t cpu_during(int64_t wall) {
    if (wall < BRIEF) return wall;
    int64_t cpu = real_cpu() - resumed.cpu;
    return cpu > BRIEF ? cpu : BRIEF;
}

void gputui_pause_clock(void) {
    lock();
    int64_t wall = real_wall() - resumed.wall;
    gputui_bridge.host.wall += wall;
    gputui_bridge.host.cpu += cpu_during(wall);
    paused = 1;
    unlock();
}

void gputui_resume_clock(void) {
    lock();
    paused = 0, lead = gputui_bridge.lead;
    resumed.cpu = real_cpu();
    resumed.wall = real_wall();
    unlock();
}

static void note_read(const void* site) {
    static atomic_int noted;
    if (noted < READS_NOTED && noted++ < READS_NOTED)
        gputui_call_from(0, "clock_was_read", (gputui_word[]){(uintptr_t)site});
}

static int64_t elapsed(void) {
    lock();
    int64_t ns = gputui_bridge.host.wall + lead.wall + (paused ? 0 : real_wall() - resumed.wall);
    unlock();
    return ns;
}

static int64_t cpu_time(const void* site) {
    note_read(site);
    lock();
    int64_t ns = gputui_bridge.host.cpu + lead.cpu + (paused ? 0 : cpu_during(real_wall() - resumed.wall));
    unlock();
    return ns;
}

static int64_t uptime(const void* site) { return note_read(site), start_uptime + elapsed(); }
static int64_t date(const void* site) { return note_read(site), start_date + elapsed(); }
static struct timespec timespec_of(int64_t ns) { return (struct timespec){ns / SECOND, ns % SECOND}; }

clock_t gputui_clock(void) {
#ifdef _WIN32
    return (uptime(CALLER) - start_uptime) / (SECOND / CLOCKS_PER_SEC);  // There, clock() is wall time.
#else
    return cpu_time(CALLER) / (SECOND / CLOCKS_PER_SEC);
#endif
}

// Whole seconds seed random numbers far more often than they time a kernel, so this read is not noted.
int64_t gputui_time(int64_t* copy) {
    int64_t seconds = (start_date + elapsed()) / SECOND;
    if (copy) *copy = seconds;
    return seconds;
}

int gputui_gettimeofday(struct timeval* now, void* zone) {
    int64_t ns = date(CALLER);
    if (now) *now = (struct timeval){ns / SECOND, ns % SECOND / 1000};
    return 0;
}

int gputui_clock_gettime(int which, struct timespec* now) {
    int counts_cpu = which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID;
    *now = timespec_of(counts_cpu ? cpu_time(CALLER) : which == CLOCK_REALTIME ? date(CALLER) : uptime(CALLER));
    return 0;
}

// `struct timeb`, whose header clang lacks for macOS.
typedef struct {
    int64_t seconds;
    unsigned short ms;
    short zone, summer_time;
} Timeb;

int gputui_ftime(Timeb* now) {
    int64_t ns = date(CALLER);
    *now = (Timeb){ns / SECOND, ns % SECOND / 1000000};
    return 0;
}

int gputui_timespec_get(struct timespec* now, int base) { return *now = timespec_of(date(CALLER)), base; }

int64_t gputui_steady_clock_now(void) { return uptime(CALLER); }
int64_t gputui_system_clock_now(void) { return date(CALLER) / 1000; }
double gputui_omp_get_wtime(void) { return uptime(CALLER) / 1e9; }

int gputui_QueryPerformanceCounter(int64_t* count) { return *count = uptime(CALLER) / WINDOWS_TICK, 1; }
int gputui_QueryPerformanceFrequency(int64_t* rate) { return *rate = SECOND / WINDOWS_TICK, 1; }
uint64_t gputui_GetTickCount64(void) { return uptime(CALLER) / 1000000; }
uint32_t gputui_GetTickCount(void) { return gputui_GetTickCount64(); }
