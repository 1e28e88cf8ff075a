// The CUDA runtime API. gputui/host/bridge.h says how a function here is joined to its Python body.
#pragma once

#define __CUDA_RUNTIME_API_H__
#ifndef CUDART_VERSION
#define CUDART_VERSION 13000
#endif

#include "driver_types.h"
#include "gputui/device/vectors.h"

#include "gputui/host/devices.h"
#include "gputui/host/graphs.h"
#include "gputui/host/launches.h"
#include "gputui/host/memory.h"
#include "gputui/host/pools.h"
#include "gputui/host/streams.h"
#ifdef __cplusplus
extern "C++" {
#include "gputui/host/overloads.h"
}
#endif
