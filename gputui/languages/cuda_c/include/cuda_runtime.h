// Included ahead of every .cu file, as nvcc does with its own. A plain .c or .cpp file gets the host's half.
#pragma once
#pragma clang system_header

#define __CUDA_RUNTIME_H__

#include <stddef.h>

#include "gputui/device/qualifiers.h"
#include "gputui/device/vectors.h"

#ifdef __CUDA__
// These come before the C library, so that its `using ::sqrt` carries the device's overloads into `std` too.
#include "gputui/device/indices.h"
#include "gputui/device/math.h"
#include "gputui/device/intrinsics.h"
#include "gputui/device/simd.h"
#include "gputui/device/atomics.h"
#include "gputui/device/warp.h"
#include "gputui/device/libc.h"

// Programs rely on nvcc to include these.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <initializer_list>

#include "gputui/device/std.h"
#include "gputui/linux_names.h"
#endif

#include "cuda_runtime_api.h"
#include "gputui/device/texture_api.h"
#ifdef __CUDA__
#include "gputui/device/launches.h"
#include "gputui/device/textures.h"
#include "gputui/device/surfaces.h"
#endif
