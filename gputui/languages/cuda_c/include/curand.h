// Many programs include the header of cuRAND's host API and then use only the device API, which is all that gputui runs.
#pragma once

#include "cuda_runtime.h"
