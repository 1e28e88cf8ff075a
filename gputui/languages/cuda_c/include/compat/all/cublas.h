// Many programs include this and call nothing from it. A call is refused by name.
#include "cuda_runtime.h"
