// Errors, and the device as a whole.
#pragma once

GPUTUI_EXTERN const char* cudaGetErrorName(cudaError_t error);
GPUTUI_EXTERN const char* cudaGetErrorString(cudaError_t error);
GPUTUI_API cudaError_t cudaGetLastError(void) { return GPUTUI_CALL(0); }
GPUTUI_API cudaError_t cudaPeekAtLastError(void) { return GPUTUI_CALL(0); }

GPUTUI_API cudaError_t cudaGetDeviceCount(int* count) { return GPUTUI_CALL(count); }
GPUTUI_API cudaError_t cudaGetDevice(int* device) { return GPUTUI_CALL(device); }
GPUTUI_API cudaError_t cudaSetDevice(int device) { return GPUTUI_CALL(device); }
GPUTUI_API cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
    return GPUTUI_CALL(device, wanted);
}
GPUTUI_API cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return GPUTUI_CALL(properties, device);
}
GPUTUI_API cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return GPUTUI_CALL(value, attribute, device);
}
GPUTUI_API cudaError_t cudaDriverGetVersion(int* version) { return GPUTUI_CALL(version); }
GPUTUI_API cudaError_t cudaRuntimeGetVersion(int* version) { return GPUTUI_CALL(version); }
GPUTUI_API cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    return GPUTUI_CALL(can, device, peer);
}
typedef enum cudaDeviceP2PAttr {
    cudaDevP2PAttrPerformanceRank = 1,
    cudaDevP2PAttrAccessSupported = 2,
    cudaDevP2PAttrNativeAtomicSupported = 3,
} cudaDeviceP2PAttr;
GPUTUI_API cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
    return GPUTUI_CALL(value, attribute, device, peer);
}
GPUTUI_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return GPUTUI_CALL(peer, flags); }
GPUTUI_API cudaError_t cudaDeviceDisablePeerAccess(int peer) { return GPUTUI_CALL(peer); }

GPUTUI_API cudaError_t cudaSetDeviceFlags(unsigned flags) { return GPUTUI_CALL(flags); }
GPUTUI_API cudaError_t cudaGetDeviceFlags(unsigned* flags) { return GPUTUI_CALL(flags); }
GPUTUI_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return GPUTUI_CALL(limit, value); }
GPUTUI_API cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) { return GPUTUI_CALL(value, limit); }
GPUTUI_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) { return GPUTUI_CALL(preference); }
GPUTUI_API cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) { return GPUTUI_CALL(preference); }
GPUTUI_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) { return GPUTUI_CALL(banks); }
GPUTUI_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) { return GPUTUI_CALL(banks); }

GPUTUI_API cudaError_t cudaDeviceSynchronize(void) { return GPUTUI_CALL(0); }
GPUTUI_API cudaError_t cudaDeviceReset(void) { return GPUTUI_CALL(0); }

GPUTUI_DROPPED("use cudaDeviceSynchronize")
GPUTUI_API cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
GPUTUI_DROPPED("use cudaDeviceReset")
GPUTUI_API cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
GPUTUI_DROPPED("use cudaDeviceSetLimit")
GPUTUI_API cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
GPUTUI_DROPPED("use cudaDeviceGetLimit")
GPUTUI_API cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
GPUTUI_DROPPED("use cudaDeviceSetCacheConfig")
GPUTUI_API cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
    return cudaDeviceSetCacheConfig(preference);
}
