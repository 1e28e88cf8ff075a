// A copy that a group shares. Each thread does its part at once, so waiting is only a barrier.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class Group, class Element> GPUTUI_DEVICE void memcpy_async(const Group& group, Element* to, const Element* from, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Element); i += group.size()) to[i] = from[i];
}

template <class Group, class Element>
GPUTUI_DEVICE void memcpy_async(const Group& group, Element* to, size_t room, const Element* from, size_t count) {
    memcpy_async(group, to, from, (room < count ? room : count) * sizeof(Element));
}

template <class Group> GPUTUI_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned Stages, class Group> GPUTUI_DEVICE void wait_prior(const Group& group) { group.sync(); }

}
