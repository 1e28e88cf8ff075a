// What the code in CuPy's ElementwiseKernel and ReductionKernel can use.
#pragma once
#pragma clang system_header

#include <cuda_fp16.h>
#include <cupy/complex.cuh>

#define CUPY_FOR(i, n) \
    for (ptrdiff_t i = ptrdiff_t(blockIdx.x) * blockDim.x + threadIdx.x; i < (n); i += ptrdiff_t(blockDim.x) * gridDim.x)

// Stored as a half, and computed with as a float.
class float16 {
    _Float16 stored;

public:
    float16() = default;
    template <class Number> GPUTUI_DEVICE float16(Number x) : stored(float(x)) {}
    GPUTUI_DEVICE operator float() const { return stored; }
    GPUTUI_DEVICE float16& operator+=(float x) { return *this = *this + x; }
    GPUTUI_DEVICE float16& operator-=(float x) { return *this = *this - x; }
    GPUTUI_DEVICE float16& operator*=(float x) { return *this = *this * x; }
    GPUTUI_DEVICE float16& operator/=(float x) { return *this = *this / x; }
};

namespace __gputui {
// Takes the last axis off a flat index. A GPU divides 32-bit numbers much faster.
GPUTUI_DEVICE ptrdiff_t split_off(ptrdiff_t& flat, ptrdiff_t length) {
    ptrdiff_t rest = unsigned(flat) / unsigned(length), index = flat - rest * length;
    flat = rest;
    return index;
}
}

// The host fills in all but the index.
template <int Dimensions> class CIndexer {
    static constexpr int SLOTS = Dimensions ? Dimensions : 1;
    ptrdiff_t count, lengths[SLOTS], index[SLOTS];

public:
    static constexpr int ndim = Dimensions;
    GPUTUI_DEVICE ptrdiff_t size() const { return count; }
    GPUTUI_DEVICE const ptrdiff_t* get() const { return index; }
    GPUTUI_DEVICE void set(ptrdiff_t flat) {
#pragma unroll
        for (int axis = ndim - 1; axis > 0; --axis) index[axis] = __gputui::split_off(flat, lengths[axis]);
        index[0] = flat;
    }
};

template <class T, int Dimensions, bool IsPacked = false> class CArray {
    static constexpr int SLOTS = Dimensions ? Dimensions : 1;
    T* first;
    ptrdiff_t count, lengths[SLOTS], steps[SLOTS];

    GPUTUI_DEVICE T& at(ptrdiff_t bytes) const { return *reinterpret_cast<T*>(reinterpret_cast<char*>(first) + bytes); }

public:
    static constexpr int ndim = Dimensions;
    GPUTUI_DEVICE ptrdiff_t size() const { return count; }
    GPUTUI_DEVICE const ptrdiff_t* shape() const { return lengths; }
    GPUTUI_DEVICE const ptrdiff_t* strides() const { return steps; }

    template <class Index> GPUTUI_DEVICE T& operator[](const Index* index) const {
        ptrdiff_t bytes = 0;
#pragma unroll
        for (int axis = 0; axis < ndim; ++axis) bytes += index[axis] * steps[axis];
        return at(bytes);
    }

    GPUTUI_DEVICE T& operator[](ptrdiff_t flat) const {
        if (IsPacked) return first[flat];
        ptrdiff_t bytes = 0;
#pragma unroll
        for (int axis = ndim - 1; axis > 0; --axis) bytes += __gputui::split_off(flat, lengths[axis]) * steps[axis];
        return at(bytes + flat * steps[0]);
    }
};
