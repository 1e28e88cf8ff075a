// cuBLAS's first API, which has no handle. Programs that include this and call nothing from it build.
#include "library_types.h"

typedef int cublasStatus;
#define GPUTUI_STATUS_OF_cublas int
