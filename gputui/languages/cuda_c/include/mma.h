// WMMA, over the tensor cores' one instruction. A fragment holds whole operands of that, one after another.
#pragma once
#pragma clang system_header

#include "cuda_bf16.h"

#ifdef __CUDA__
namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

GPUTUI_DEVICE float __float_to_tf32(float x) { return __uint_as_float(__float_as_uint(x) + 0x1000 & ~0x1fffu); }

template <class Storage, int Bits, class Register = unsigned> struct _Kind {
    using Stored = Storage;
    using Word = Register;
    static constexpr int BITS = Bits;
};
template <class Number> struct _Element : _Kind<Number, 8 * sizeof(Number)> {};
template <> struct _Element<double> : _Kind<double, 64, unsigned long long> {};
template <> struct _Element<precision::tf32> : _Kind<float, 32> {};
template <> struct _Element<experimental::precision::s4> : _Kind<int, 4> {};
template <> struct _Element<experimental::precision::u4> : _Kind<unsigned, 4> {};
template <> struct _Element<experimental::precision::b1> : _Kind<unsigned, 1> {};

template <class Use, int M, int N, int K, class Number, class Layout = void>
struct alignas(sizeof(typename _Element<Number>::Word)) fragment {
    using element_type = Number;
    using storage_element_type = typename _Element<Number>::Stored;
    static constexpr bool _IS_SUM = __is_same(Use, accumulator);
    // With few rows, the transposed product is made, so B takes the place of A.
    static constexpr bool _SWAPPED = M < N, _LEADS = __is_same(Use, matrix_a) != _SWAPPED;
    static constexpr int _BITS = _Element<Number>::BITS, _LINES = __is_same(Use, matrix_a) ? M : N;
    static constexpr int _HELD = _IS_SUM ? M * N / 32 : _LINES * K / 32;
    // NVIDIA's fragments of halves have 16 elements whatever their shape.
    static constexpr int num_elements = !_IS_SUM && __is_same(Number, half) ? 16 : _HELD;
    static constexpr int num_storage_elements = _BITS < 8 ? num_elements * _BITS / 32 : num_elements;
    storage_element_type x[num_storage_elements];
};

template <class Fragment, class Number> GPUTUI_DEVICE void fill_fragment(Fragment& filled, const Number& value) {
#pragma unroll
    for (auto& each : filled.x) each = value;
}

// A factor's lines are the rows of A or the columns of B. Each register holds a piece of eight of them, 128 bits long.
template <class Use, int M, int N, int K, class Number, class Layout, class Stored> GPUTUI_DEVICE void
load_matrix_sync(fragment<Use, M, N, K, Number, Layout>& loaded, const Stored* from, unsigned stride) {
    using Shape = fragment<Use, M, N, K, Number, Layout>;
    using Element = typename Shape::storage_element_type;
    using Word = typename _Element<Number>::Word;
    constexpr int BITS = Shape::_BITS, PACKED = 8 * sizeof(Word) / BITS, STEPS = K / 4 / PACKED,
                  WORDS = Shape::_HELD / PACKED;
    constexpr int HALVES = Shape::_LEADS && Shape::_LINES >= 16 ? 2 : 1;
    constexpr bool ALONG_LINES = __is_same(Use, matrix_a) == __is_same(Layout, row_major);
    unsigned lane = __nvvm_read_ptx_sreg_laneid(), group = lane / 4, member = lane % 4;
    Word words[sizeof loaded.x / sizeof(Word)];
#pragma unroll
    for (int index = 0; index < WORDS; index++) {
        unsigned line = 8 * (index / (HALVES * STEPS) * HALVES + index % HALVES),
                 depth = index / HALVES % STEPS * 4 * PACKED;
        if constexpr (ALONG_LINES) {
            words[index] = ((const Word*)from)[(line + group) * (stride / PACKED) + depth / PACKED + member];
        } else if constexpr (BITS == 16) {
            Word across = ((const Word*)from)[(depth + group) * (stride / 2) + line / 2 + member];
            asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(words[index]) : "r"(across));
        } else {
            Element pieces[sizeof(Word) / sizeof(Element)];
#pragma unroll
            for (int piece = 0; piece < PACKED; piece++)
                pieces[piece] = ((const Element*)from)[(depth + member * PACKED + piece) * stride + line + group];
            words[index] = __builtin_bit_cast(Word, pieces);
        }
    }
#pragma unroll
    for (int index = WORDS; index < sizeof words / sizeof(Word); index++) words[index] = words[index % WORDS];
    __builtin_memcpy(loaded.x, words, sizeof words);
}

// Calls `visit` with the index of each pair of a sum's elements, the first one's place in memory, and the step to the
// second.
template <int M, int N, class Visit> GPUTUI_DEVICE void _each_pair(unsigned stride, layout_t layout, Visit visit) {
    constexpr int HALVES = M + N > 16 ? 2 : 1, ACROSS = M == N ? N / 8 : 1;
    unsigned lane = __nvvm_read_ptx_sreg_laneid();
#pragma unroll
    for (int pair = 0; pair < M * N / 64; pair++) {
        unsigned row = 8 * (pair / HALVES / ACROSS * HALVES + pair % HALVES) + lane / 4,
                 column = 8 * (pair / HALVES % ACROSS) + lane % 4 * 2;
        if ((layout == mem_row_major) != (M < N))
            visit(2 * pair, row * stride + column, 1u, true);
        else
            visit(2 * pair, column * stride + row, stride, false);
    }
}

template <class Number> struct alignas(2 * sizeof(Number)) _Pair {
    Number first, second;
};

template <int M, int N, int K, class Number> GPUTUI_DEVICE void
load_matrix_sync(fragment<accumulator, M, N, K, Number>& sum, const Number* from, unsigned stride, layout_t layout) {
    _each_pair<M, N>(
        stride, layout, [&](int index, unsigned at, unsigned step, bool adjacent) __attribute__((nodebug)) {
            auto pair = adjacent ? *(const _Pair<Number>*)(from + at) : _Pair<Number>{from[at], from[at + step]};
            sum.x[index] = pair.first, sum.x[index + 1] = pair.second;
        });
}

template <int M, int N, int K, class Number> GPUTUI_DEVICE void
store_matrix_sync(Number* to, const fragment<accumulator, M, N, K, Number>& sum, unsigned stride, layout_t layout) {
    _each_pair<M, N>(stride, layout,
                     [&](int index, unsigned at, unsigned step, bool adjacent) __attribute__((nodebug)) {
                         if (adjacent)
                             *(_Pair<Number>*)(to + at) = {sum.x[index], sum.x[index + 1]};
                         else
                             to[at] = sum.x[index], to[at + step] = sum.x[index + 1];
                     });
}

#define GPUTUI_STEP(Number, Sum, Word, name, operands, outputs, ...)                                            \
    GPUTUI_DEVICE void _step(const Number*, const Sum*, Word* c, const Word* a, const Word* b) { \
        asm("mma.wmma.row.col." name " " operands ";" : GPUTUI_##outputs : __VA_ARGS__);                      \
    }
#define GPUTUI_TWO "+r"(c[0]), "+r"(c[1])
#define GPUTUI_FOUR GPUTUI_TWO, "+r"(c[2]), "+r"(c[3])
#define GPUTUI_DOUBLES "+l"(c[0]), "+l"(c[1])
#define GPUTUI_LONG_FACTORS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])
#define GPUTUI_LONG_STEP(Number, name) \
    GPUTUI_STEP(Number, float, unsigned, name, "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}", FOUR, GPUTUI_LONG_FACTORS)
#define GPUTUI_BYTE_STEP(Number, name) \
    GPUTUI_STEP(Number, int, unsigned, name, "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3}", FOUR, "r"(a[0]), "r"(a[1]), "r"(b[0]))
#define GPUTUI_SHORT_STEP(Number, name) GPUTUI_STEP(Number, int, unsigned, name, "{%0,%1}, {%2}, {%3}, {%0,%1}", TWO, "r"(a[0]), "r"(b[0]))
struct _AndOfBits;
GPUTUI_LONG_STEP(half, "m16n8k16.f32.f16.f16.f32")
GPUTUI_LONG_STEP(nv_bfloat16, "m16n8k16.f32.bf16.bf16.f32")
GPUTUI_LONG_STEP(precision::tf32, "m16n8k8.f32.tf32.tf32.f32")
GPUTUI_STEP(half, half, unsigned, "m16n8k16.f16.f16.f16.f16", "{%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1}", TWO,
            GPUTUI_LONG_FACTORS)
GPUTUI_STEP(double, double, unsigned long long, "m8n8k4.f64.f64.f64.f64", "{%0,%1}, {%2}, {%3}, {%0,%1}", DOUBLES,
            "l"(a[0]), "l"(b[0]))
GPUTUI_BYTE_STEP(signed char, "m16n8k16.s32.s8.s8.s32")
GPUTUI_BYTE_STEP(unsigned char, "m16n8k16.s32.u8.u8.s32")
GPUTUI_SHORT_STEP(experimental::precision::s4, "m8n8k32.s32.s4.s4.s32")
GPUTUI_SHORT_STEP(experimental::precision::u4, "m8n8k32.s32.u4.u4.s32")
GPUTUI_SHORT_STEP(experimental::precision::b1, "m8n8k128.s32.b1.b1.s32.xor.popc")
GPUTUI_SHORT_STEP(_AndOfBits, "m8n8k128.s32.b1.b1.s32.and.popc")

template <class Number, int M, int N, int K, class Sum, class Leading, class Trailing> GPUTUI_DEVICE void
_multiply(fragment<accumulator, M, N, K, Sum>& sum, const Leading& leading, const Trailing& trailing) {
    using Word = typename _Element<typename Leading::element_type>::Word;
    constexpr int DOWN = (Leading::_LINES + 15) / 16, ACROSS = Trailing::_LINES / 8, WORD_BITS = 8 * sizeof(Word);
    Word a[Leading::_HELD * Leading::_BITS / WORD_BITS], b[Trailing::_HELD * Trailing::_BITS / WORD_BITS],
        c[sizeof sum.x / sizeof(Word)];
    __builtin_memcpy(a, leading.x, sizeof a), __builtin_memcpy(b, trailing.x, sizeof b),
        __builtin_memcpy(c, sum.x, sizeof c);
#pragma unroll
    for (int tile = 0; tile < DOWN * ACROSS; tile++)
        _step((Number*)0, (Sum*)0, c + tile * (sizeof c / sizeof(Word) / DOWN / ACROSS),
              a + tile / ACROSS * (sizeof a / sizeof(Word) / DOWN),
              b + tile % ACROSS * (sizeof b / sizeof(Word) / ACROSS));
    __builtin_memcpy(sum.x, c, sizeof c);
}

template <int M, int N, int K, class Number, class OfA, class OfB, class D, class C>
GPUTUI_DEVICE void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, Number, OfA>& a,
                            const fragment<matrix_b, M, N, K, Number, OfB>& b,
                            const fragment<accumulator, M, N, K, C>& c, bool saturates = false) {
#pragma unroll
    for (int index = 0; index < d.num_elements; index++) d.x[index] = c.x[index];
    if constexpr (M < N)
        _multiply<Number>(d, b, a);
    else
        _multiply<Number>(d, a, b);
}

template <class Sum, class A, class B>
GPUTUI_DEVICE void bmma_sync(Sum& d, const A& a, const B& b, const Sum& c,
                             experimental::bmmaBitOp how = experimental::bmmaBitOpXOR,
                             experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    d = c;
    if (how == experimental::bmmaBitOpXOR)
        _multiply<experimental::precision::b1>(d, a, b);
    else
        _multiply<_AndOfBits>(d, a, b);
}

}
#endif
