// Texture objects, surfaces and CUDA arrays, as the host sees them. host_api/textures.py does the work.
#pragma once

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone
};
enum cudaResourceType {
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D
};
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
#define cudaTextureType1D 1
#define cudaTextureType2D 2
#define cudaTextureType3D 3
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
typedef const struct cudaArray* cudaArray_const_t;
struct cudaResourceViewDesc;

struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            void* devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void* devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
    unsigned flags;
};

struct cudaTextureDesc {
    enum cudaTextureAddressMode addressMode[3];
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
};

GPUTUI_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t* made, const struct cudaResourceDesc* resource,
                                               const struct cudaTextureDesc* how,
                                               const struct cudaResourceViewDesc* view) {
    return GPUTUI_CALL(made, resource, how);
}
GPUTUI_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return GPUTUI_CALL(handle); }
GPUTUI_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* made, const struct cudaResourceDesc* resource) {
    return GPUTUI_CALL(made, resource);
}
GPUTUI_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return GPUTUI_CALL(handle); }

GPUTUI_API cudaError_t cudaMallocArray(cudaArray_t* made, const struct cudaChannelFormatDesc* format, size_t width,
                                       size_t height GPUTUI_DEFAULT(0), unsigned flags GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(made, format, width, height, flags);
}
GPUTUI_API cudaError_t cudaMalloc3DArray(cudaArray_t* made, const struct cudaChannelFormatDesc* format,
                                         cudaExtent extent, unsigned flags GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(made, format, &extent, flags);
}
GPUTUI_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return GPUTUI_CALL(format, array);
}
GPUTUI_API cudaError_t cudaFreeArray(cudaArray_t array) { return GPUTUI_CALL(array); }

// `column` and `width` count bytes.
GPUTUI_API cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t column, size_t row, const void* from, size_t pitch,
                                           size_t width, size_t height, enum cudaMemcpyKind kind) {
    return GPUTUI_CALL(to, column, row, from, pitch, width, height, kind);
}
GPUTUI_API cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t column, size_t row,
                                             size_t width, size_t height, enum cudaMemcpyKind kind) {
    return GPUTUI_CALL(to, pitch, from, column, row, width, height, kind);
}
GPUTUI_API cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t column, size_t row, const void* from, size_t bytes,
                                         enum cudaMemcpyKind kind) {
    return GPUTUI_CALL(to, column, row, from, bytes, kind);
}
GPUTUI_API cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t column, size_t row, size_t bytes,
                                           enum cudaMemcpyKind kind) {
    return GPUTUI_CALL(to, from, column, row, bytes, kind);
}

static inline struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                                 enum cudaChannelFormatKind kind) {
    struct cudaChannelFormatDesc format = {x, y, z, w, kind};
    return format;
}

#ifdef __cplusplus
namespace __gputui {
template <class Texel> __host__ __device__ auto channel_of(Texel* texel) -> decltype(texel->x);
template <class Texel>
__host__ __device__ Texel channel_of(const Texel*, char (*)[__is_arithmetic(Texel) ? 1 : -1] = 0);
template <class Texel> using Channel = decltype(channel_of((Texel*)0));
}

template <class Texel> cudaChannelFormatDesc cudaCreateChannelDesc() {
    using Channel = __gputui::Channel<Texel>;
    int bits = 8 * sizeof(Channel), count = sizeof(Texel) / sizeof(Channel);
    auto kind = __is_floating_point(Channel) ? cudaChannelFormatKindFloat
                : __is_signed(Channel)       ? cudaChannelFormatKindSigned
                                             : cudaChannelFormatKindUnsigned;
    return {bits, bits * (count > 1), bits * (count > 2), bits * (count > 3), kind};
}
#endif
