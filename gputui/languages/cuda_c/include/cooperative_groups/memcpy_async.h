// A copy that a group shares. It is asynchronous if it moves whole words from global to shared memory.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"
#include "../cuda_pipeline.h"

namespace cooperative_groups {

template <class Group, class Element>
GPUTUI_DEVICE void memcpy_async(const Group& group, Element* to, const Element* from, size_t bytes) {
    constexpr size_t STEP = alignof(Element) < 16 ? alignof(Element) : 16;
    if (STEP >= 4 && __isShared(to) && __isGlobal(from))
        for (size_t i = group.thread_rank() * STEP; i < bytes; i += group.size() * STEP)
            __pipeline_memcpy_async((char*)to + i, (const char*)from + i, STEP);
    else
        for (size_t i = group.thread_rank(); i < bytes / sizeof(Element); i += group.size()) to[i] = from[i];
    __pipeline_commit();
}

template <class Group, class Element>
GPUTUI_DEVICE void memcpy_async(const Group& group, Element* to, size_t room, const Element* from, size_t count) {
    memcpy_async(group, to, from, (room < count ? room : count) * sizeof(Element));
}

template <unsigned Stages, class Group> GPUTUI_DEVICE void wait_prior(const Group& group) {
    __pipeline_wait_prior(Stages), group.sync();
}
template <class Group> GPUTUI_DEVICE void wait(const Group& group) { wait_prior<0>(group); }

}
