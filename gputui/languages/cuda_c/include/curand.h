// cuRAND's host API.
#pragma once
#pragma clang system_header

#include "library_types.h"

#define CURAND_H_
#define GPUTUI_STATUS_OF_curand curandStatus_t

typedef enum curandStatus {
    CURAND_STATUS_SUCCESS,
    CURAND_STATUS_VERSION_MISMATCH = 100,
    CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED,
    CURAND_STATUS_TYPE_ERROR,
    CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE,
    CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
    CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE,
    CURAND_STATUS_INITIALIZATION_FAILED,
    CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR = 999,
} curandStatus_t;
typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100,
    CURAND_RNG_PSEUDO_XORWOW,
    CURAND_RNG_PSEUDO_MRG32K3A = 121,
    CURAND_RNG_PSEUDO_MTGP32 = 141,
    CURAND_RNG_PSEUDO_MT19937,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
    CURAND_RNG_QUASI_DEFAULT = 200,
    CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
    CURAND_RNG_QUASI_SOBOL64,
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL64,
} curandRngType_t;
typedef enum curandOrdering {
    CURAND_ORDERING_PSEUDO_BEST = 100,
    CURAND_ORDERING_PSEUDO_DEFAULT,
    CURAND_ORDERING_PSEUDO_LEGACY = 103,
} curandOrdering_t;
typedef struct curandGenerator_st* curandGenerator_t;

#define GPUTUI_RANDOM(name, parameters, ...) GPUTUI_API curandStatus_t curand##name parameters { GPUTUI_ROUTINE(curandStatus_t, __VA_ARGS__); }
GPUTUI_RANDOM(CreateGenerator, (curandGenerator_t * made, curandRngType_t kind), made, kind)
GPUTUI_RANDOM(CreateGeneratorHost, (curandGenerator_t * made, curandRngType_t kind), made, kind)
GPUTUI_RANDOM(DestroyGenerator, (curandGenerator_t generator), generator)
GPUTUI_RANDOM(SetStream, (curandGenerator_t generator, cudaStream_t stream), generator, stream)
GPUTUI_RANDOM(SetPseudoRandomGeneratorSeed, (curandGenerator_t generator, unsigned long long seed), generator, seed)
GPUTUI_RANDOM(SetGeneratorOffset, (curandGenerator_t generator, unsigned long long offset), generator, offset)
GPUTUI_RANDOM(GenerateSeeds, (curandGenerator_t generator), generator)
GPUTUI_RANDOM(Generate, (curandGenerator_t generator, unsigned* out, size_t count), generator, out, count)
GPUTUI_RANDOM(GenerateUniform, (curandGenerator_t generator, float* out, size_t count), generator, out, count)
GPUTUI_RANDOM(GenerateUniformDouble, (curandGenerator_t generator, double* out, size_t count), generator, out, count)

// The orderings that are declared give the same numbers.
GPUTUI_API curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
    return CURAND_STATUS_SUCCESS;
}

#define GPUTUI_BELL(name, Real)                                                                                          \
    GPUTUI_API curandStatus_t curandGenerate##name(curandGenerator_t generator, Real *out, size_t count, Real mean, Real deviation) { \
        const double shape[] = {mean, deviation};                                                                        \
        GPUTUI_ROUTINE(curandStatus_t, generator, out, count, shape);                                                    \
    }
GPUTUI_BELL(Normal, float)
GPUTUI_BELL(NormalDouble, double)
GPUTUI_BELL(LogNormal, float)
GPUTUI_BELL(LogNormalDouble, double)
