// Texture fetches, and the texture references of older books.
#pragma once

namespace __gputui {

// What a texture object points to, in constant memory. host_api/textures.py fills it in.
struct alignas(16) Sampler {
    const char* texels;
    unsigned pitch, plain_bytes;  // The size of a texel if a fetch returns it as stored, else 0.
    int size[3];
    float scale[3];
    unsigned char address_mode[3], filtered, channels, channel_bytes, is_signed;
    float unit;  // What a stored 1 reads as; 0 where the channels are floats already.
    float border[4];
};

#define GPUTUI_SAMPLER(handle) ((const __attribute__((address_space(4))) __gputui::Sampler*)(handle))

// The texel that stands for `index`, or -1 for the border.
GPUTUI_DEVICE int address(cudaTextureObject_t handle, int axis, int index) {
    int size = GPUTUI_SAMPLER(handle)->size[axis], mode = GPUTUI_SAMPLER(handle)->address_mode[axis];
    if (unsigned(index) < size) return index;
    if (mode == cudaAddressModeClamp) return index < 0 ? 0 : size - 1;
    if (mode == cudaAddressModeBorder) return -1;
    int phase = unsigned(index < 0 ? ~index : index) % (2 * size);
    bool backwards = mode == cudaAddressModeMirror ? phase >= size : index < 0;
    phase -= phase >= size ? size : 0;
    return backwards ? size - 1 - phase : phase;
}

GPUTUI_DEVICE const char* row_of(cudaTextureObject_t handle, int y, int z) {
    auto* sampler = GPUTUI_SAMPLER(handle);
    return sampler->texels + (size_t(z) * sampler->size[1] + y) * sampler->pitch;
}

template <class Number>
GPUTUI_DEVICE Number read_channel(cudaTextureObject_t handle, int x, int y, int z, int channel) {
    auto* sampler = GPUTUI_SAMPLER(handle);
    if (x < 0 || y < 0 || z < 0) return sampler->border[channel];
    if (channel >= sampler->channels) return 0;
    int bytes = sampler->channel_bytes, spare = 32 - 8 * bytes;
    const char* at = row_of(handle, y, z) + (size_t(x) * sampler->channels + channel) * bytes;
    unsigned bits = bytes == 4   ? *(const unsigned*)at
                    : bytes == 2 ? *(const unsigned short*)at
                                 : *(const unsigned char*)at;
    int whole = sampler->is_signed ? int(bits << spare) >> spare : bits;
    if constexpr (__is_floating_point(Number))
        return sampler->unit ? fmaxf(whole / sampler->unit, -1) : __uint_as_float(bits);
    return whole;
}

// Weights count 256ths, which is how finely the hardware tells positions between two texels.
template <class Texel> GPUTUI_DEVICE Texel sample(cudaTextureObject_t handle, int x, int y, int z, int x_weight,
                                                  int y_weight, int z_weight = 0) {
    using Number = Channel<Texel>;
    constexpr int channels = sizeof(Texel) / sizeof(Number);
    Number sums[channels] = {};
#pragma nounroll
    for (int corner = 0, last = z_weight ? 7 : y_weight ? 3 : x_weight ? 1 : 0; corner <= last; ++corner) {
        int column = address(handle, 0, x + corner % 2), row = address(handle, 1, y + corner / 2 % 2);
        int both = (x_weight * y_weight + 128) >> 8, flat = corner % 4,
            slice = z | z_weight ? address(handle, 2, z + corner / 4) : 0;
        float weight = flat == 3 ? both
                       : flat    ? (flat == 1 ? x_weight : y_weight) - both
                                 : 256 - x_weight - y_weight + both;
        if (z_weight) weight *= (corner / 4 ? z_weight : 256 - z_weight) * 0x1p-8f;
        for (int channel = 0; channel < channels; ++channel) {
            Number value = read_channel<Number>(handle, column, row, slice, channel);
            sums[channel] = __is_floating_point(Number) ? Number(sums[channel] + weight * 0x1p-8f * value) : value;
        }
    }
    return __builtin_bit_cast(Texel, sums);
}

// Layers are never blended, and a number beyond the last means the last.
template <class Texel, int Axes>
GPUTUI_DEVICE Texel fetch(cudaTextureObject_t handle, float u, float v, float w, unsigned layer) {
    auto* sampler = GPUTUI_SAMPLER(handle);
    u *= sampler->scale[0], v *= sampler->scale[1], w *= sampler->scale[2];
    int x = floorf(u), y = Axes > 1 ? floorf(v) : 0, z = Axes > 2 ? int(floorf(w)) : umin(layer, sampler->size[2] - 1);
    int x_weight = 0, y_weight = 0, z_weight = 0;
    bool is_inside = (unsigned(x) < sampler->size[0]) & (unsigned(y) < sampler->size[1]) &
                     (Axes < 3 || unsigned(z) < sampler->size[2]);
    if ((sampler->plain_bytes == sizeof(Texel)) & is_inside) return ((const Texel*)row_of(handle, y, z))[x];
    if (sampler->filtered) {
        int across = floorf(u * 256 - 127.5f), down = Axes > 1 ? floorf(v * 256 - 127.5f) : 0,
            deep = floorf(w * 256 - 127.5f);
        x = across >> 8, x_weight = across & 255, y = down >> 8, y_weight = down & 255;
        if (Axes > 2) z = deep >> 8, z_weight = deep & 255;
    }
    return sample<Texel>(handle, x, y, z, x_weight, y_weight, z_weight);
}
}

// These keep their line tables, by which the model knows a fetch.
#define GPUTUI_FETCH __device__ inline __attribute__((always_inline))

template <class Texel> GPUTUI_FETCH Texel tex1Dfetch(cudaTextureObject_t handle, int x) {
    auto* sampler = GPUTUI_SAMPLER(handle);
    if (unsigned(x) >= sampler->size[0]) return {};
    return sampler->plain_bytes == sizeof(Texel) ? ((const Texel*)sampler->texels)[x]
                                                 : __gputui::sample<Texel>(handle, x, 0, 0, 0, 0);
}
#define GPUTUI_TEXTURE(name, axes, at, ...)                                                                        \
    template <class Texel> GPUTUI_FETCH Texel name(cudaTextureObject_t handle, __VA_ARGS__) {                      \
        return __gputui::fetch<Texel, axes> at;                                                                    \
    }
GPUTUI_TEXTURE(tex1D, 1, (handle, x, 0, 0, 0), float x)
GPUTUI_TEXTURE(tex2D, 2, (handle, x, y, 0, 0), float x, float y)
GPUTUI_TEXTURE(tex3D, 3, (handle, x, y, z, 0), float x, float y, float z)
GPUTUI_TEXTURE(tex1DLayered, 1, (handle, x, 0, 0, layer), float x, int layer)
GPUTUI_TEXTURE(tex2DLayered, 2, (handle, x, y, 0, layer), float x, float y, int layer)

#define GPUTUI_EACH_FETCH(each) each(tex1Dfetch) each(tex1D) each(tex2D) each(tex3D) each(tex1DLayered) each(tex2DLayered)
#define GPUTUI_THROUGH_POINTER(name)                                                                                \
    template <class Texel, class... Coordinates> GPUTUI_DEVICE void name(Texel* out, cudaTextureObject_t handle, Coordinates... at) { \
        *out = name<Texel>(handle, at...);                                                                          \
    }
GPUTUI_EACH_FETCH(GPUTUI_THROUGH_POINTER)

template <class = void, class... Any> __device__ float texCubemap(Any...)
    __attribute__((unavailable("gputui runs no cube maps")));

// On the host a reference holds its settings. On the device it is a variable that holds the texture object that it is
// bound to.
struct textureReference {
    int normalized;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
};

template <class Texel, int Axes = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
#ifndef __CUDA_ARCH__
    texture(int normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode mode = cudaAddressModeClamp)
        : textureReference{normalized, filter, {mode, mode, mode}, cudaCreateChannelDesc<Texel>()} {}
#endif
};

namespace __gputui {
template <class Texel, cudaTextureReadMode, int Channels = sizeof(Texel) / sizeof(Channel<Texel>)> struct Fetched {
    using Type = Texel;
};
template <class Texel> struct Fetched<Texel, cudaReadModeNormalizedFloat, 1> {
    using Type = float;
};
template <class Texel> struct Fetched<Texel, cudaReadModeNormalizedFloat, 2> {
    using Type = float2;
};
template <class Texel> struct Fetched<Texel, cudaReadModeNormalizedFloat, 4> {
    using Type = float4;
};
}

#define GPUTUI_REFERENCE_TEMPLATE template <class Texel, int Axes, cudaTextureReadMode Mode>
#define GPUTUI_REFERENCE const texture<Texel, Axes, Mode>& reference
#define GPUTUI_FETCH_BY_REFERENCE(name)                                                        \
    template <class Texel, int Axes, cudaTextureReadMode Mode, class... Coordinates>           \
    GPUTUI_DEVICE auto name(GPUTUI_REFERENCE, Coordinates... at) {                             \
        return name<typename __gputui::Fetched<Texel, Mode>::Type>(*(const cudaTextureObject_t*)&reference, at...); \
    }
GPUTUI_EACH_FETCH(GPUTUI_FETCH_BY_REFERENCE)

#define GPUTUI_BINDER \
    GPUTUI_REFERENCE_TEMPLATE GPUTUI_DROPPED("use a texture object, made by cudaCreateTextureObject") GPUTUI_API cudaError_t

GPUTUI_BINDER cudaBindTexture(size_t* offset, GPUTUI_REFERENCE, const void* memory, const cudaChannelFormatDesc& format,
                              size_t bytes = ~0u) {
    return GPUTUI_CALL(offset, &reference, Mode, memory, &format, bytes);
}
GPUTUI_BINDER cudaBindTexture(size_t* offset, GPUTUI_REFERENCE, const void* memory, size_t bytes = ~0u) {
    return cudaBindTexture(offset, reference, memory, reference.channelDesc, bytes);
}
GPUTUI_BINDER cudaBindTexture2D(size_t* offset, GPUTUI_REFERENCE, const void* memory,
                                const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
    return GPUTUI_CALL(offset, &reference, Mode, memory, &format, width, height, pitch);
}
GPUTUI_BINDER cudaBindTexture2D(size_t* offset, GPUTUI_REFERENCE, const void* memory, size_t width, size_t height,
                                size_t pitch) {
    return cudaBindTexture2D(offset, reference, memory, reference.channelDesc, width, height, pitch);
}
GPUTUI_BINDER cudaBindTextureToArray(GPUTUI_REFERENCE, cudaArray_const_t array, const cudaChannelFormatDesc& = {}) {
    return GPUTUI_CALL(&reference, Mode, array);
}
GPUTUI_REFERENCE_TEMPLATE GPUTUI_API cudaError_t cudaUnbindTexture(GPUTUI_REFERENCE) { return GPUTUI_CALL(&reference); }
