// What the driver says about the GPU.
#pragma once
#include "probe.cuh"

int attribute(cudaDeviceAttr which) {
    int value;
    CHECK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

#define PROPERTY(name) report(#name, 0, double(gpu.name))

void query() {
    printf("name %s\n", gpu.name);
    PROPERTY(major);
    PROPERTY(minor);
    PROPERTY(multiProcessorCount);
    PROPERTY(asyncEngineCount);
    PROPERTY(maxThreadsPerBlock);
    PROPERTY(maxThreadsPerMultiProcessor);
    PROPERTY(maxBlocksPerMultiProcessor);
    PROPERTY(regsPerMultiprocessor);
    PROPERTY(sharedMemPerMultiprocessor);
    PROPERTY(sharedMemPerBlock);
    PROPERTY(sharedMemPerBlockOptin);
    PROPERTY(reservedSharedMemPerBlock);
    PROPERTY(totalConstMem);
    PROPERTY(totalGlobalMem);
    PROPERTY(memoryBusWidth);
    PROPERTY(ECCEnabled);
    PROPERTY(l2CacheSize);
    report("memoryClockRate", 0, attribute(cudaDevAttrMemoryClockRate));
    for (int axis = 0; axis < 3; axis++) {
        report("maxThreadsDim", axis, gpu.maxThreadsDim[axis]);
        report("maxGridSize", axis, gpu.maxGridSize[axis]);
    }
}
