// The tensor cores. A matrix comes as its registers, each with a word for every lane, laid out as PTX's mma has them.
#include "inspect.h"

constexpr u32 MOST_ROWS = 16, MOST_DEPTH = 256;
using Row = double __attribute__((ext_vector_type(8)));

INLINE u32 bits_in(u32 element) {
    return element == F64                     ? 64
           : element <= BF16                  ? 16
           : element <= F32 || element == S32 ? 32
           : element <= U8                    ? 8
           : element <= U4                    ? 4
                                              : 1;
}

// A float with a sign and `exponent` bits, at the top of each word.
INLINE Lanes<float> widened(Lanes<u32> top, u32 exponent, float scale, u32 least_special) {
    Lanes<u32> size = top & 0x7FFFFFFF, moved = size >> (8 - exponent);
    Lanes<u32> finite = __builtin_bit_cast(Lanes<u32>, __builtin_bit_cast(Lanes<float>, moved) * scale);
    return __builtin_bit_cast(Lanes<float>, (top & 0x80000000) | (size >= least_special ? moved | 0x7F800000 : finite));
}

// Each lane's `index`th element.
OUT_OF_LINE void decode(const u32* registers, u32 index, u32 element, double* out) {
    if (element == F64) return write(out, read<Lanes<double>>(registers + 2 * WARP * index));
    u32 bits = bits_in(element), place = index * bits;
    Lanes<u32> top = read<Lanes<u32>>(registers + WARP * (place / 32)) >> place % 32 << (32 - bits);
    if (element == S8 || element == S4 || element == S32)
        return write(out, convert<double>(convert<i32>(top) >> i32(32 - bits)));
    if (element >= S8) return write(out, convert<double>(top >> (32 - bits)));
    Lanes<float> value = element == F16 || element == E5M2 ? widened(top, 5, 0x1p112f, 0x7C000000)
                         : element == E4M3 ? widened(top, 4, 0x1p120f, 0x7F000000)
                                           : __builtin_bit_cast(Lanes<float>, element == TF32 ? top & ~0x1FFFu : top);
    write(out, convert<double>(value));
}

INLINE void encode(u32* registers, u32 index, u32 lane, u32 element, double value) {
    if (element == F64)
        write(registers + 2 * (WARP * index + lane), value);
    else if (element == F16)
        write((u16*)(registers + WARP * (index / 2) + lane) + index % 2, __truncsfhf2(value));
    else
        registers[WARP * index + lane] = element == F32 ? __builtin_bit_cast(u32, float(value)) : u32(i64(value));
}

// D takes the place of C.
EXPORT void gputui_mma(Warp* warp, u32 site, Mask mask, u32 rows, u32 depth, u32 of_d, u32 of_a, u32 of_b, u32 of_c,
                       const u32* a_words, const u32* b_words, const u32* c_words, u32* d_words) {
    if (mask != ALL && warp->worker->checker) find(warp, PART_OF_A_WARP, site, first(mask), 0, first(~mask));
    double a[MOST_ROWS][MOST_DEPTH], b[MOST_DEPTH][8], sums[MOST_ROWS][8], lanes[WARP];
    u32 packed = larger(1u, 32 / bits_in(of_a)), halves = rows / 8;
    for (u32 index = 0; index < rows * depth / WARP; index++) {
        u32 word = index / packed, row = word % halves * 8, column = word / halves * 4 * packed + index % packed;
        decode(a_words, index, of_a, lanes);
        for (u32 lane = 0; lane < WARP; lane++) a[row + lane / 4][column + lane % 4 * packed] = lanes[lane];
    }
    for (u32 index = 0; index < 8 * depth / WARP; index++) {
        decode(b_words, index, of_b, lanes);
        for (u32 lane = 0; lane < WARP; lane++)
            b[index / packed * 4 * packed + index % packed + lane % 4 * packed][lane / 4] = lanes[lane];
    }
    auto sum_at = [&](u32 index, u32 lane) -> double& {
        return sums[index / 2 * 8 + lane / 4][lane % 4 * 2 + index % 2];
    };
    for (u32 index = 0; index < 2 * halves; index++) {
        decode(c_words, index, of_c, lanes);
        for (u32 lane = 0; lane < WARP; lane++) sum_at(index, lane) = lanes[lane];
    }
    for (u32 row = 0; row < rows; row++) {
        Row sum = read<Row>(sums[row]);
        if (of_a == XOR_BIT)
            for (u32 k = 0; k < depth; k++) sum += __builtin_elementwise_abs(read<Row>(b[k]) - a[row][k]);
        else
            for (u32 k = 0; k < depth; k++) sum += read<Row>(b[k]) * a[row][k];
        write(sums[row], sum);
    }
    for (u32 index = 0; index < 2 * halves; index++)
        for (u32 lane = 0; lane < WARP; lane++) encode(d_words, index, lane, of_d, sum_at(index, lane));
}

EXPORT void gputui_rearrange(u32 move, u32 matrices, u32 transposes, const u16* from, u16* to) {
    auto in_fragments = [](u32 matrix, u32 row, u32 column) { return (matrix * WARP + row * 4) * 2 + column; };
    auto in_rows = [](u32 matrix, u32 row, u32 column) {
        return (column / 2 * WARP + matrix * 8 + row) * 2 + column % 2;
    };
    for (u32 element = 0; element < 64 * matrices; element++) {
        u32 matrix = element / 64, row = element / 8 % 8, column = element % 8;
        u32 fragment = transposes ? in_fragments(matrix, column, row) : in_fragments(matrix, row, column);
        if (move == TO_ROWS)
            to[in_rows(matrix, row, column)] = from[fragment];
        else
            to[fragment] =
                from[move == TO_FRAGMENTS ? in_rows(matrix, row, column) : in_fragments(matrix, row, column)];
    }
}
