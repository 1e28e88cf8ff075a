// The functions that clang's own code calls: to register kernels and variables, and for <<<...>>>.
#include "shim.h"

#include <stddef.h>

typedef struct {
    unsigned x, y, z;
} dim3;

typedef struct {
    dim3 grid, block;
    size_t shared;
    void* stream;
    const void* site;
} Configuration;

// A launch's arguments are evaluated after its configuration, and may launch kernels themselves.
enum { DEEPEST = 16 };
static _Thread_local Configuration pending[DEEPEST];
static _Thread_local unsigned depth;
static _Thread_local const void* launch_site;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void* stream) {
    pending[depth++ % DEEPEST] = (Configuration){grid, block, shared, stream, __builtin_return_address(0)};
    return 0;
}

unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, void** stream) {
    Configuration top = pending[--depth % DEEPEST];
    *grid = top.grid, *block = top.block, *shared = top.shared, *stream = top.stream, launch_site = top.site;
    return 0;
}

int cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, void* stream) {
    const void* site = launch_site ? launch_site : __builtin_return_address(0);
    launch_site = NULL;
    const gputui_word words[] = {GPUTUI_WORDS(kernel, &grid, &block, arguments, shared, stream)};
    return gputui_call_from(site, __func__, words);
}

int __cudaRegisterFunction(void** module, const void* stub, char* device_function, const char* symbol, int limit,
                           void* thread, void* block, void* block_size, void* grid_size, int* warp_size) {
    return gputui_call_from(NULL, "register_kernel", (gputui_word[]){GPUTUI_WORDS(module, stub, symbol)});
}

void __cudaRegisterVar(void** module, void* shadow, char* device_address, const char* symbol, int is_extern,
                       size_t size, int is_constant, int is_global) {
    gputui_call_from(NULL, "register_variable", (gputui_word[]){GPUTUI_WORDS(module, shadow, symbol, size)});
}

// On the device, a texture reference is a variable that holds a texture object.
void __cudaRegisterTexture(void** module, void* reference, char* device_address, const char* symbol, int axes,
                           int read_mode, int is_extern) {
    __cudaRegisterVar(module, reference, device_address, symbol, is_extern, sizeof(unsigned long long), 0, 0);
}

// A module's handle is its binary, which holds the name of its unit.
typedef struct {
    int magic, version;
    void* binary;
} FatBinary;

void** __cudaRegisterFatBinary(FatBinary* wrapper) { return wrapper->binary; }

void __cudaRegisterFatBinaryEnd(void** module) {}
void __cudaUnregisterFatBinary(void** module) {}

// For relocatable code. assembly.py drops the suffix that clang gives this name.
void __cudaRegisterLinkedBinary(void (*register_all)(void**), FatBinary* wrapper, void* name, void* callback) {
    register_all(wrapper->binary);
}
