// The part of OpenMP's runtime that clang's code calls, on a pool of real threads. It needs nothing else of the shim.
// One team runs at a time: a region inside another has one thread, and a task runs when it is made.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>
static SRWLOCK mutex = SRWLOCK_INIT;
static CONDITION_VARIABLE changed = CONDITION_VARIABLE_INIT;
#define LOCK() AcquireSRWLockExclusive(&mutex)
#define UNLOCK() ReleaseSRWLockExclusive(&mutex)
#define WAIT() SleepConditionVariableSRW(&changed, &mutex, INFINITE, 0)
#define WAKE() WakeAllConditionVariable(&changed)
#define YIELD() Sleep(0)
#define START(function, argument) CreateThread(NULL, 8 << 20, (LPTHREAD_START_ROUTINE)(function), argument, 0, NULL)
#define CORES() GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)
#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
#define LOCK() pthread_mutex_lock(&mutex)
#define UNLOCK() pthread_mutex_unlock(&mutex)
#define WAIT() pthread_cond_wait(&changed, &mutex)
#define WAKE() pthread_cond_broadcast(&changed)
#define YIELD() sched_yield()
#define START(function, argument) !pthread_create(&(pthread_t){0}, NULL, function, argument)
#define CORES() sysconf(_SC_NPROCESSORS_ONLN)
#endif

enum { MOST_SHARED = 64, MOST_THREADS = 1024, STATIC_CHUNKED = 33, LOOPS_AHEAD = 64 };
#define EIGHT(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define EIGHT_FROM(a, n) a[n], a[n + 1], a[n + 2], a[n + 3], a[n + 4], a[n + 5], a[n + 6], a[n + 7]
typedef void Region(int*, int*, EIGHT(EIGHT(void*)));

typedef struct {
    Region* region;
    void *shared[MOST_SHARED], *copied;
    int size, arrived, barriers, running;
    atomic_int singles;
    atomic_llong taken[LOOPS_AHEAD], in_order;  // Iterations of each dynamic loop, and of the ordered one.
} Team;

typedef struct Member {
    Team* team;
    int number, singles, loops;
    int64_t low, count, chunk, current;
    struct Member* outer;
} Member;

static Team* pooled;
static int pool_size, regions, wanted_size;
static _Thread_local Team lone_team = {.size = 1};
static _Thread_local Member lone, *member;
static _Thread_local int pushed_size;

static Member* me(void) { return member ? member : (lone.team = &lone_team, &lone); }

int omp_get_thread_num(void) { return me()->number; }
int omp_get_num_threads(void) { return me()->team->size; }
int omp_in_parallel(void) { return me()->team->size > 1; }
int omp_get_num_procs(void) { return CORES(); }
void omp_set_num_threads(int threads) { wanted_size = threads; }
int omp_get_max_threads(void) {
    const char* asked = getenv("OMP_NUM_THREADS");
    return wanted_size > 0 ? wanted_size : asked && atoi(asked) > 0 ? atoi(asked) : CORES();
}
double omp_get_wtime(void) {
    struct timespec now;
    return clock_gettime(CLOCK_MONOTONIC, &now), now.tv_sec + now.tv_nsec / 1e9;
}
int omp_test_lock(atomic_int* lock) { return !atomic_exchange(lock, 1); }
void omp_set_lock(atomic_int* lock) {
    while (!omp_test_lock(lock)) YIELD();
}
void omp_unset_lock(atomic_int* lock) { *lock = 0; }

static void take_part(Team* team, int number) {
    Member own = {team, number, .outer = member};
    void** a = team->shared;
    member = &own;
    team->region(&number, &number, EIGHT_FROM(a, 0), EIGHT_FROM(a, 8), EIGHT_FROM(a, 16), EIGHT_FROM(a, 24),
                 EIGHT_FROM(a, 32), EIGHT_FROM(a, 40), EIGHT_FROM(a, 48), EIGHT_FROM(a, 56));
    member = own.outer;
}

static void* serve(void* place_in_pool) {
    int number = (intptr_t)place_in_pool;
    LOCK();
    for (int seen = 0;; seen = regions) {
        while (seen == regions || !pooled || number >= pooled->size) WAIT();
        Team* team = pooled;
        UNLOCK(), take_part(team, number), LOCK();
        if (!--team->running) WAKE();
    }
}

void __kmpc_fork_call(void* where, int count, Region* region, ...) {
    Team team = {region, .size = pushed_size > 0 ? pushed_size : omp_get_max_threads()};
    va_list shared;
    if (count > MOST_SHARED) abort();
    va_start(shared, region);
    for (int i = 0; i < count; i++) team.shared[i] = va_arg(shared, void*);
    va_end(shared), pushed_size = 0, LOCK();
    while (!pooled && pool_size + 1 < team.size && pool_size < MOST_THREADS &&
           START(serve, (void*)(intptr_t)(pool_size + 1)))
        pool_size++;
    team.size = pooled ? 1 : team.size > pool_size ? pool_size + 1 : team.size;
    if ((team.running = team.size - 1)) pooled = &team, regions++, WAKE();
    UNLOCK(), take_part(&team, 0), LOCK();
    while (team.running) WAIT();
    if (pooled == &team) pooled = NULL;
    UNLOCK();
}

void __kmpc_serialized_parallel(void) {
    struct {
        Member member;
        Team team;
    }* alone = calloc(1, sizeof *alone);
    alone->team.size = 1, alone->member = (Member){&alone->team, .outer = member};
    member = &alone->member, pushed_size = 0;
}
void __kmpc_end_serialized_parallel(void) {
    Member* alone = member;
    member = alone->outer, free(alone);
}

void __kmpc_barrier(void) {
    Team* team = me()->team;
    LOCK();
    int barriers = team->barriers;
    if (++team->arrived == team->size) team->arrived = 0, team->barriers++, WAKE();
    while (team->barriers == barriers) WAIT();
    UNLOCK();
}

int __kmpc_global_thread_num(void) { return me()->number; }
void __kmpc_push_num_threads(void* where, int thread, int size) { pushed_size = size; }
int __kmpc_master(void) { return me()->number == 0; }
int __kmpc_masked(void* where, int thread, int chosen) { return me()->number == chosen; }
void __kmpc_flush(void) { atomic_thread_fence(memory_order_seq_cst); }
void __kmpc_critical(void* where, int thread, atomic_int* lock) { omp_set_lock(lock); }
void __kmpc_end_critical(void* where, int thread, atomic_int* lock) { *lock = 0; }

int __kmpc_single(void) {
    int earlier = me()->singles++;
    return atomic_compare_exchange_strong(&me()->team->singles, &earlier, earlier + 1);
}
void __kmpc_copyprivate(void* where, int thread, size_t size, void* data, void (*copy)(void*, void*), int is_source) {
    if (is_source) me()->team->copied = data;
    __kmpc_barrier();
    if (!is_source) copy(data, me()->team->copied);
    __kmpc_barrier();
}

// Each thread adds its own part to the result, under the lock.
int __kmpc_reduce(void* where, int thread, int count, size_t size, void* data, void* combine, atomic_int* lock) {
    return omp_set_lock(lock), 1;
}
int __kmpc_reduce_nowait(void* where, int thread, int count, size_t size, void* data, void* combine, atomic_int* lock) {
    return omp_set_lock(lock), 1;
}
void __kmpc_end_reduce(void* where, int thread, atomic_int* lock) { *lock = 0, __kmpc_barrier(); }
void __kmpc_end_reduce_nowait(void* where, int thread, atomic_int* lock) { *lock = 0; }

// An ordered loop is dealt one iteration at a time, and each ends only after those before it.
void __kmpc_ordered(void) {
    while (me()->team->in_order != me()->current) YIELD();
}

// clang counts a loop's iterations from `*low` in steps of one.
#define LOOPS(suffix, Index, Signed)                                                                                     \
    void __kmpc_for_static_init_##suffix(void *where, int thread, int schedule, int *is_last, Index *low, Index *high,   \
                                         Signed *stride, Signed step, Signed chunk) {                                    \
        int64_t size = me()->team->size, number = me()->number, count = (int64_t)*high - *low + 1, extra = count % size; \
        if ((schedule & 0xFFFF) == STATIC_CHUNKED) {                                                                     \
            *is_last = (count - 1) / chunk % size == number, *stride = chunk * size;                                     \
            *low += number * chunk, *high = *low + chunk - 1;                                                            \
        } else {                                                                                                         \
            *is_last = number == (count < size ? count : size) - 1, *stride = count;                                     \
            *low += number * (count / size) + (number < extra ? number : extra);                                         \
            *high = *low + count / size + (number < extra) - 1;                                                          \
        }                                                                                                                \
    }                                                                                                                    \
    void __kmpc_dispatch_init_##suffix(void *where, int thread, int schedule, Index low, Index high, Signed step,        \
                                       Signed chunk) {                                                                   \
        begin_dynamic_loop(low, (int64_t)high - low + 1, (schedule & 0xFFFF) >= 64 ? 0 : chunk < 1 ? 1 : chunk);         \
    }                                                                                                                    \
    int __kmpc_dispatch_next_##suffix(void *where, int thread, int *is_last, Index *low, Index *high, Signed *stride) {  \
        Member *own = me();                                                                                              \
        int64_t first = own->current = atomic_fetch_add(&own->team->taken[own->loops % LOOPS_AHEAD], own->chunk);        \
        if (first >= own->count) return 0;                                                                               \
        *is_last = first + own->chunk >= own->count, *stride = 1;                                                        \
        *low = own->low + first, *high = own->low + (*is_last ? own->count : first + own->chunk) - 1;                    \
        return 1;                                                                                                        \
    }                                                                                                                    \
    void __kmpc_dispatch_fini_##suffix(void) { __kmpc_ordered(), me()->team->in_order++; }

// The counters are cleared, behind barriers, when they run out and before an ordered loop, whose chunk is given as 0.
static void begin_dynamic_loop(int64_t low, int64_t count, int64_t chunk) {
    Member* own = me();
    own->low = low, own->count = count, own->chunk = chunk ? chunk : 1;
    if (++own->loops % LOOPS_AHEAD && chunk) return;
    __kmpc_barrier();
    for (int loop = 0; loop < LOOPS_AHEAD && !own->number; loop++) own->team->taken[loop] = own->team->in_order = 0;
    __kmpc_barrier();
}

LOOPS(4, int32_t, int32_t)
LOOPS(4u, uint32_t, int32_t)
LOOPS(8, int64_t, int64_t)
LOOPS(8u, uint64_t, int64_t)

typedef struct Task {
    void* shared;
    int (*run)(int, struct Task*);
} Task;

Task* __kmpc_omp_task_alloc(void* where, int thread, int flags, size_t size, size_t shared_size,
                            int (*run)(int, Task*)) {
    Task* task = calloc(1, (size += -size % 16) + shared_size);
    return *task = (Task){(char*)task + size, run}, task;
}
int __kmpc_omp_task(void* where, int thread, Task* task) { return task->run(thread, task), free(task), 0; }
int __kmpc_omp_task_with_deps(void* where, int thread, Task* task) { return __kmpc_omp_task(where, thread, task); }
void __kmpc_omp_task_complete_if0(void* where, int thread, Task* task) { free(task); }

#define NOTHING_TO_DO(name) int __kmpc_##name(void) { return 0; }
NOTHING_TO_DO(for_static_fini)
NOTHING_TO_DO(dispatch_deinit)
NOTHING_TO_DO(end_ordered)
NOTHING_TO_DO(end_single)
NOTHING_TO_DO(end_master)
NOTHING_TO_DO(end_masked)
NOTHING_TO_DO(push_proc_bind)
NOTHING_TO_DO(omp_task_begin_if0)
NOTHING_TO_DO(omp_taskwait)
NOTHING_TO_DO(omp_taskyield)
NOTHING_TO_DO(taskgroup)
NOTHING_TO_DO(end_taskgroup)
