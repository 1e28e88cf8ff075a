// Surfaces: CUDA arrays that a kernel may write. `x` counts bytes, and a layer is a slice.
#pragma once

namespace __gputui {
// An access here faults, and executor/faults.py knows it for a surface's.
constexpr size_t OUTSIDE_A_SURFACE = 0x0c0000000000;

// Null if the access is to be dropped.
template <class Texel>
GPUTUI_DEVICE Texel* texel_at(cudaSurfaceObject_t handle, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
    auto* sampler = GPUTUI_SAMPLER(handle);
    int last_x = sampler->pitch - sizeof(Texel), last_y = sampler->size[1] - 1, last_z = sampler->size[2] - 1;
    if ((unsigned(x) > last_x) | (unsigned(y) > last_y) | (unsigned(z) > last_z)) {
        if (mode == cudaBoundaryModeZero) return nullptr;
        if (mode == cudaBoundaryModeTrap) return (Texel*)OUTSIDE_A_SURFACE;
        x = min(max(x, 0), last_x), y = min(max(y, 0), last_y), z = min(max(z, 0), last_z);
    }
    return (Texel*)(row_of(handle, y, z) + x);
}
}

#define GPUTUI_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define GPUTUI_SURFACE(name, y, z, ...)                                                                             \
    template <class Texel> GPUTUI_DEVICE void name##read(Texel* out, cudaSurfaceObject_t handle, __VA_ARGS__, GPUTUI_BOUNDARY) { \
        auto* at = __gputui::texel_at<Texel>(handle, x, y, z, mode);                                                \
        *out = at ? *at : Texel{};                                                                                  \
    }                                                                                                               \
    template <class Texel> GPUTUI_DEVICE Texel name##read(cudaSurfaceObject_t handle, __VA_ARGS__, GPUTUI_BOUNDARY) { \
        auto* at = __gputui::texel_at<Texel>(handle, x, y, z, mode);                                                \
        return at ? *at : Texel{};                                                                                  \
    }                                                                                                               \
    template <class Texel> GPUTUI_DEVICE void name##write(Texel value, cudaSurfaceObject_t handle, __VA_ARGS__, GPUTUI_BOUNDARY) { \
        if (auto* at = __gputui::texel_at<Texel>(handle, x, y, z, mode)) *at = value;                               \
    }
GPUTUI_SURFACE(surf1D, 0, 0, int x)
GPUTUI_SURFACE(surf2D, y, 0, int x, int y)
GPUTUI_SURFACE(surf3D, y, z, int x, int y, int z)
GPUTUI_SURFACE(surf1DLayered, 0, layer, int x, int layer)
GPUTUI_SURFACE(surf2DLayered, y, layer, int x, int y, int layer)
