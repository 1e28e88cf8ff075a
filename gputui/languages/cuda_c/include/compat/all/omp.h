// OpenMP's functions. shim/openmp.c has them, and without -fopenmp every region has one thread.
#pragma once
#include "gputui/host/bridge.h"

typedef int omp_lock_t;

GPUTUI_EXTERN double omp_get_wtime(void);
GPUTUI_EXTERN int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void),
    omp_get_num_procs(void);
GPUTUI_EXTERN int omp_in_parallel(void), omp_test_lock(omp_lock_t* lock);
GPUTUI_EXTERN void omp_set_num_threads(int threads), omp_set_lock(omp_lock_t* lock), omp_unset_lock(omp_lock_t* lock);

static inline double omp_get_wtick(void) { return 1e-9; }
static inline void omp_init_lock(omp_lock_t* lock) { *lock = 0; }
static inline void omp_destroy_lock(omp_lock_t* lock) {}
static inline void omp_set_dynamic(int may_use_fewer) {}
static inline void omp_set_nested(int may_nest) {}
