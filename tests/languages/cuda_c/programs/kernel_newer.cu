// What newer courses use: bfloat16, asynchronous copies, the SIMD intrinsics and the helpers of NVIDIA's samples.
#include <cooperative_groups/memcpy_async.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <device_launch_parameters.h>
#include <helper_cuda.h>
#include <helper_functions.h>

namespace cg = cooperative_groups;

__global__ void narrow(__nv_bfloat16 *total, float pi)
{
    atomicAdd(total, __float2bfloat16(threadIdx.x));
    if (threadIdx.x) return;
    __nv_bfloat16 b = __float2bfloat16(pi);
    __nv_bfloat162 pair = __floats2bfloat162_rn(257, 259);
    pair = __hfma2(pair, __bfloat162bfloat162(__int2bfloat16_rn(2)), pair - pair);
    printf("%g %g %g %g %g\n", float(b), __bfloat162float(b * b), __low2float(pair), __high2float(pair), float(hsqrt(__float2half(16))));
}

__global__ void reverse(int *values)
{
    __shared__ int first[32], second[32];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, first, values, sizeof first);
    __pipeline_memcpy_async(second + threadIdx.x, values + threadIdx.x, sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cg::wait(block);
    cg::invoke_one(block, [&] { printf("%d %d\n", first[31], second[30]); });
}

__global__ void parts(unsigned a, unsigned b)
{
    printf("%08x %08x %08x %08x", __vadd4(a, b), __vaddus4(a, b), __vsubss4(a, b), __vabsdiffu4(a, b));
    printf(" %u %08x %08x %08x %08x", __vsadu4(a, b), __vcmpgts4(a, b), __vmaxu2(a, b), __vavgs4(a, b), __vabs4(a));
    printf(" %u %u %d\n", __fns(0b10110, 0, 2), __fns(0b10110, 3, -2), __fns(0b10110, 0, 4));
}

int main()
{
    const char *options[] = {"program", "--size=32"};
    int size = getCmdLineArgumentInt(2, options, "size"), *values;
    __nv_bfloat16 *total;
    StopWatchInterface *watch;
    sdkCreateTimer(&watch);
    sdkStartTimer(&watch);
    checkCudaErrors(cudaMallocManaged(&values, size * sizeof *values));
    checkCudaErrors(cudaMallocManaged(&total, sizeof *total));
    for (int i = 0; i < size; i++) values[i] = i * i;
    *total = 0.0f;
    narrow<<<1, 16>>>(total, 3.14159f);
    reverse<<<1, size>>>(values);
    cudaLaunchConfig_t one_thread = {};
    cudaLaunchKernelEx(&one_thread, parts, 0xff800a01, 0x02010503ll);
    getLastCudaError("a launch");
    checkCudaErrors(cudaDeviceSynchronize());
    sdkStopTimer(&watch);
    int blocks, threads;
    cudaOccupancyMaxPotentialBlockSizeVariableSMem(&blocks, &threads, reverse, [](int size) { return size > 256 ? 1 << 20 : 0; });
    printf("%d %d\n", blocks, threads);
    printf("%g %d %d\n", __bfloat162float(*total), sdkGetTimerValue(&watch) > 0, _ConvertSMVer2Cores(7, 5));
}
