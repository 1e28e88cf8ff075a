// Warp intrinsics and cooperative groups. Each line is a checksum over a block, and the last thread's value.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <stdio.h>
namespace cg = cooperative_groups;

__shared__ long long values[64];

__device__ void show(const char *name, long long value)
{
    values[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        long long sum = 0;
        for (int t = 0; t < 64; t++) sum += (t + 1) * values[t];
        printf("%s: %lld, %lld\n", name, sum, values[63]);
    }
    __syncthreads();
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

__global__ void warps()
{
    const unsigned all = 0xffffffff;
    int t = threadIdx.x, agreed;
    SHOW(__shfl_sync(all, t, 3, 8));
    SHOW(__shfl_up_sync(all, t * 0.5, 2, 16) * 2);
    SHOW(__shfl_down_sync(all, (long long)t << 33, 5));
    SHOW(__shfl_xor_sync(all, (short)t, 9));
    SHOW(__ballot_sync(all, t % 3));
    SHOW(__any_sync(all, t == 40) + 2 * __all_sync(all, t < 40));
    SHOW(__match_any_sync(all, t / 5));
    SHOW(__match_all_sync(all, t / 48 * 1.0, &agreed));
    SHOW(__reduce_add_sync(all, t));
    SHOW(t % 2 ? __reduce_min_sync(0xaaaaaaaa, -t) : 0);
}

__device__ int groupSum(cg::thread_group group, int *room, int value)
{
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half; half /= 2) {
        room[rank] = value;
        group.sync();
        if (rank < half) value += room[rank + half];
        cg::sync(group);
    }
    return rank ? 0 : value;
}

__device__ int amongActive(int t)
{
    cg::coalesced_group active = cg::coalesced_threads();
    return active.shfl(t, 1) + 100 * active.thread_rank() + active.ballot(t % 2) + active.shfl_down(t, 2) + cg::reduce(active, t, cg::plus<int>());
}

__global__ void groups()
{
    __shared__ int room[64];
    int t = threadIdx.x;
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    SHOW(groupSum(block, room, t));
    SHOW(groupSum(cg::tiled_partition(block, 16), room + t / 16 * 16, t));
    SHOW(eight.meta_group_rank() * 100 + eight.meta_group_size() * 10 + eight.thread_rank());
    SHOW(eight.shfl_down(t, 3) + eight.ballot(t % 3) + eight.any(t == 9));
    SHOW(cg::reduce(warp, t * 0.5f, cg::greater<float>()) * 2);
    SHOW(cg::inclusive_scan(eight, t) + cg::exclusive_scan(warp, 1));
    SHOW(cg::labeled_partition(warp, t % 5).size());
    SHOW(t % 3 ? 0 : amongActive(t));
}

__device__ int arrivals[256];

__global__ void wholeGrid()
{
    cg::grid_group grid = cg::this_grid();
    arrivals[grid.thread_rank()] = blockIdx.x + 1;
    grid.sync();
    if (grid.thread_rank() == 0) printf("grid of %llu, last block %d\n", grid.size(), arrivals[grid.size() - 1]);
}

int main()
{
    warps<<<1, 64>>>();
    groups<<<1, 64>>>();
    cudaLaunchCooperativeKernel((void *)wholeGrid, 4, 64, NULL);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
