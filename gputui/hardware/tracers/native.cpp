// The tracer for CUDA C, which the driver loads into the program. records.py describes what it writes.
// It declares the little of CUPTI that it uses, so that it needs no headers to match the library.
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>
#include <thread>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport)
static const char* DRIVER_FILE = "nvcuda.dll";
static void* find(const char* name, const char* file = getenv("GPUTUI_CUPTI")) {
    return GetProcAddress(LoadLibraryA(file), name);
}
static long long cpu_ns() { return 0; }  // Windows counts CPU time in ticks far longer than a launch.
#else
#include <dlfcn.h>
#define EXPORT
static const char* DRIVER_FILE = "libcuda.so.1";
static void* find(const char* name, const char* file = getenv("GPUTUI_CUPTI")) {
    void* library = dlopen(file, RTLD_NOW);
    return library ? dlsym(library, name) : nullptr;
}
static long long cpu_ns() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
#endif

enum Kind : uint32_t { COPY = 1, MEMSET = 2, DRIVER = 4, RUNTIME = 5, KERNEL = 10, OVERHEAD = 17, EVENT = 36 };
constexpr size_t BUFFER_BYTES = 8 << 20, KERNEL_NAME_AT = 104, CALL_NAME_AT = 8, CORRELATION_AT = 64;
constexpr uint32_t DRIVER_DOMAIN = 1, RUNTIME_DOMAIN = 2, MOST_CALLBACKS = 2000;

struct Reading {
    uint32_t correlation;
    long long wall, cpu;
};

static FILE* trace;
static std::mutex writing, reading;
static auto& readings = *new std::vector<Reading>;  // Never destroyed, since calls go on while the program exits.
static std::atomic<bool> interrupted;

template <class... Arguments> static int cupti(const char* name, Arguments... arguments) {
    auto function = (int (*)(Arguments...))find(name);
    return function ? function(arguments...) : -1;
}

template <class T> static T field(const uint8_t* record, size_t offset) { return *(const T*)(record + offset); }

static const char* call_name(uint32_t domain, uint32_t id) {
    static auto get = (int (*)(uint32_t, uint32_t, const char**))find("cuptiGetCallbackName");
    const char* name = nullptr;
    return get(domain, id, &name) || !name ? "" : name;
}

static void give_buffer(uint8_t** buffer, size_t* size, size_t* most_records) {
    *buffer = (uint8_t*)malloc(*size = BUFFER_BYTES);
    *most_records = 0;
}

static void take_buffer(void*, uint32_t, uint8_t* buffer, size_t, size_t filled) {
    static auto next = (int (*)(uint8_t*, size_t, uint8_t**))find("cuptiActivityGetNextRecord");
    std::lock_guard<std::mutex> lock(writing);
    for (uint8_t* record = nullptr; !next(buffer, filled, &record);) {
        auto kind = field<uint32_t>(record, 0);
        bool is_call = kind == DRIVER || kind == RUNTIME;
        const char* name = kind == KERNEL ? field<const char*>(record, KERNEL_NAME_AT) : "";
        if (is_call) name = call_name(kind == DRIVER ? DRIVER_DOMAIN : RUNTIME_DOMAIN, field<uint32_t>(record, 4));
        fputs("record ", trace);
        for (int i = 0; i < (kind == KERNEL ? 96 : is_call ? 40 : 48); i++) fprintf(trace, "%02x", record[i]);
        fprintf(trace, " %s\n", name ? name : "");
    }
    free(buffer);
}

static long long wall_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static void read_clocks(void*, uint32_t, uint32_t, const uint8_t* call) {
    Reading now{field<uint32_t>(call, CORRELATION_AT), wall_ns(), cpu_ns()};
    std::lock_guard<std::mutex> lock(reading);
    readings.push_back(now);
}

#define DRIVER_CALL(name, ...) static auto name = (int (*)(__VA_ARGS__))find(#name, DRIVER_FILE)

// Runs at a call's entry and at its exit, and puts every stopwatch round it on an idle GPU.
static void time_alone(void*, uint32_t, uint32_t, const uint8_t* call) {
    DRIVER_CALL(cuCtxSynchronize);
    DRIVER_CALL(cuEventCreate, void**, unsigned);
    DRIVER_CALL(cuEventRecord, void*, void*);
    DRIVER_CALL(cuEventElapsedTime, float*, void*, void*);
    DRIVER_CALL(cuEventDestroy_v2, void*);
    static std::atomic<int> captures;  // A wait would spoil the capture of a graph.
    static thread_local struct {
        void *start, *stop;
        long long wall, cpu;
    } began;
    auto name = field<const char*>(call, CALL_NAME_AT);
    bool is_entry = !field<uint32_t>(call, 0);
    if (strstr(name, "Capture") && is_entry) captures += strstr(name, "Begin") ? 1 : -1;
    if (captures || strstr(name, "Capture") || strstr(name, "Synchronize")) return;
    if (is_entry) {
        if (cuCtxSynchronize() || cuEventCreate(&began.start, 0) || cuEventCreate(&began.stop, 0)) return;
        cuEventRecord(began.start, nullptr);
        began.cpu = cpu_ns(), began.wall = wall_ns();
    } else if (began.stop) {
        long long returns = wall_ns() - began.wall;
        cuEventRecord(began.stop, nullptr), cuCtxSynchronize();
        long long synced = wall_ns() - began.wall, cpu = cpu_ns() - began.cpu;
        float ms = 0;
        cuEventElapsedTime(&ms, began.start, began.stop), cuEventDestroy_v2(began.start), cuEventDestroy_v2(began.stop);
        began = {};
        std::lock_guard<std::mutex> lock(writing);
        fprintf(trace, "alone %u %lld %lld %lld %.0f\n", field<uint32_t>(call, CORRELATION_AT), returns, synced, cpu,
                ms * 1e6);
    }
}

static void finish() {
    cupti("cuptiActivityFlushAll", 1u);
    std::lock_guard<std::mutex> no_records(writing), no_readings(reading);
    for (auto& each : readings) fprintf(trace, "clocks %u %lld %lld\n", each.correlation, each.wall, each.cpu);
    fputs("end\n", trace);
    fflush(trace);
}

// A signal handler may not call CUPTI, so a thread does it.
static void finish_when_interrupted() {
    while (!interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    finish();
    fflush(stdout);
    _Exit(130);
}

static int start() {
    void* subscriber;
    if (int error =
            cupti("cuptiSubscribe", &subscriber, getenv("GPUTUI_ALONE") ? time_alone : read_clocks, (void*)nullptr))
        return error;
    if (int error = cupti("cuptiActivityRegisterCallbacks", give_buffer, take_buffer)) return error;
    for (uint32_t kind : {COPY, MEMSET, DRIVER, RUNTIME, KERNEL, OVERHEAD})
        if (int error = cupti("cuptiActivityEnable", kind)) return error;
    if (!cupti("cuptiActivityEnableCudaEventDeviceTimestamps", (uint8_t)1)) cupti("cuptiActivityEnable", EVENT);
    for (uint32_t id = 1; id < MOST_CALLBACKS; id++)
        for (const char* word : {"Launch", "Memcpy", "Memset", "Synchronize", "BeginCapture", "EndCapture"})
            if (strstr(call_name(RUNTIME_DOMAIN, id), word))
                cupti("cuptiEnableCallback", 1u, subscriber, RUNTIME_DOMAIN, id);
    return 0;
}

extern "C" EXPORT int InitializeInjection() {
    // Only the first process to use CUDA is traced: "x" fails if the file is there.
    if (!(trace = fopen(getenv("GPUTUI_TRACE"), "wx"))) return 1;
    if (int error = start()) {
        fprintf(trace, "failed %d\n", error);
        fflush(trace);
        return 1;
    }
    atexit(finish);
    auto programs_own = signal(SIGINT, [](int) { interrupted = true; });
    if (programs_own != SIG_DFL) signal(SIGINT, programs_own);
    std::thread(finish_when_interrupted).detach();
    return 1;
}
