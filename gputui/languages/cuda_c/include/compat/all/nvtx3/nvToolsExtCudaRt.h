#include "nvToolsExtCuda.h"
