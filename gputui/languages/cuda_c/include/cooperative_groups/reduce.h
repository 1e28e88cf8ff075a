// A value combined over a group of lanes.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define GPUTUI_OPERATOR(name, combined) \
    template <class Value> struct name { GPUTUI_DEVICE Value operator()(Value a, Value b) const { return combined; } };
GPUTUI_OPERATOR(plus, a + b)
GPUTUI_OPERATOR(less, b < a ? b : a)
GPUTUI_OPERATOR(greater, a < b ? b : a)
GPUTUI_OPERATOR(bit_and, a& b)
GPUTUI_OPERATOR(bit_or, a | b)
GPUTUI_OPERATOR(bit_xor, a ^ b)

template <class Value, class Combine>
GPUTUI_DEVICE auto reduce(const coalesced_group& group, Value value, Combine combine) {
    return __gputui::reduce_lanes<decltype(combine(value, value))>(group._lanes, value, combine);
}

template <unsigned Size, class Value, class Combine>
GPUTUI_DEVICE auto reduce(const thread_block_tile<Size>& tile, Value value, Combine combine) {
    decltype(combine(value, value)) total = value;
    if constexpr (Size > 32) {
        return tile._across_warps(reduce(tiled_partition<32>(tile), total, combine), combine);
    } else {
        for (unsigned distance = Size / 2; distance; distance /= 2)
            total = combine(total, tile.shfl_xor(total, distance));
        return total;
    }
}

}
