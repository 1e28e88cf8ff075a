// PTX's loads, stores, atomics, barriers and asynchronous copies, each with a checksum of what it leaves in memory.
#include <cstdio>

const int N = 1024;
#define SHARED(pointer) unsigned(__cvta_generic_to_shared(pointer))
#define KERNEL(name) __global__ void name(const int* in, int* out)

KERNEL(loads_and_stores) {
    int t = threadIdx.x, a, b, c, d, narrow, wide;
    asm volatile("ld.global.nc.v4.s32 {%0,%1,%2,%3}, [%4+16];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(in + 4 * t));
    asm volatile("ld.global.cg.s8 %0, [%1+1];" : "=r"(narrow) : "l"(in + t));
    asm volatile("ld.relaxed.gpu.u16 %0, [%1+-2];" : "=r"(wide) : "l"(in + t + 1));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(in));
    asm volatile("st.global.cs.v2.s32 [%0], {%1,%2};" ::"l"(out + 2 * t), "r"(a + d), "r"(b - c) : "memory");
    asm volatile("st.release.gpu.global.s32 [%0+1024], %1;" ::"l"(out + t), "r"(narrow * 3 + wide) : "memory");
    asm volatile("st.global.u8 [%0+2048], %1;" ::"l"(out + t), "r"(a) : "memory");
}

KERNEL(address_spaces) {
    __shared__ int tile[128];
    int t = threadIdx.x, got, kinds;
    asm volatile("{ .reg .u64 a; cvta.to.shared.u64 a, %0; st.shared.s32 [a], %1; }" ::"l"(tile + t), "r"(in[t]) : "memory");
    asm volatile("bar.sync 0;" ::: "memory");
    asm volatile("ld.volatile.shared.s32 %0, [%1];" : "=r"(got) : "r"(SHARED(tile + 127 - t)) : "memory");
    asm("{ .reg .pred p, q; isspacep.shared p, %1; isspacep.global q, %1; selp.s32 %0, 1, 0, p; @q add.s32 %0, %0, 2; }"
        : "=r"(kinds) : "l"(t % 2 ? tile : in));
    out[t] = got, out[128 + t] = kinds + 4 * __isShared(tile) + 8 * __isGlobal(in);
}

KERNEL(atomics) {
    int t = threadIdx.x, value = in[t], old;
    asm volatile("red.global.add.s32 [%0], %1;" ::"l"(out), "r"(value) : "memory");
    asm volatile("red.relaxed.gpu.global.min.s32 [%0+4], %1;" ::"l"(out), "r"(value) : "memory");
    asm volatile("atom.global.max.u32 %0, [%1+8], %2;" : "=r"(old) : "l"(out), "r"(value) : "memory");
    asm volatile("atom.acq_rel.cta.xor.b32 %0, [%1+12], %2;" : "=r"(old) : "l"(out), "r"(value) : "memory");
    asm volatile("atom.global.inc.u32 %0, [%1+16], 50;" : "=r"(old) : "l"(out) : "memory");
    asm volatile("atom.global.dec.u32 %0, [%1+20], 50;" : "=r"(old) : "l"(out) : "memory");
    asm volatile("red.global.add.f32 [%0+24], %1;" ::"l"(out), "f"(float(t)) : "memory");
    asm volatile("red.global.add.noftz.f16x2 [%0+28], %1;" ::"l"(out), "r"(0x3c004000) : "memory");
    asm volatile("red.global.add.u64 [%0+32], %1;" ::"l"(out), "l"((long long)value << 8) : "memory");
    asm volatile("fence.acq_rel.gpu; membar.cta;" ::: "memory");
    asm volatile("atom.global.cas.b32 %0, [%1], %2, %3;" : "=r"(old) : "l"(out + 128 + t), "r"(t % 2), "r"(value) : "memory");
    asm volatile("atom.global.exch.b32 %0, [%1], %2;" : "=r"(old) : "l"(out + 128 + t), "r"(t) : "memory");
    out[256 + t] = old;
}

KERNEL(named_barriers) {
    __shared__ int box[64];
    int t = threadIdx.x;
    for (int round = 0; round < 3; round++)
        if (t < 64) {
            if (round) asm volatile("bar.sync 2, 128;" ::: "memory");
            box[t] = in[round * 64 + t];
            asm volatile("bar.arrive 1, 128;" ::: "memory");
        } else {
            asm volatile("barrier.sync 1, 128;" ::: "memory");
            out[round * 64 + t] = box[127 - t];
            if (round < 2) asm volatile("bar.arrive 2, 128;" ::: "memory");
        }
    if (t % 2) asm volatile("exit;");
    out[512 + t] = t;
}

KERNEL(asynchronous_copies) {
    __shared__ __align__(16) int tile[1024];
    int t = threadIdx.x;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(SHARED(tile + 4 * t)), "l"(in + 4 * t));
    asm volatile("cp.async.commit_group;");
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(SHARED(tile + 512 + 2 * t)), "l"(in + 2 * t), "r"(t % 3 * 4));
    asm volatile("cp.async.commit_group;");
    asm volatile("cp.async.wait_group 1;" ::: "memory");
    out[t] = tile[4 * t + 3];
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    out[128 + t] = tile[512 + t], out[256 + t] = tile[640 + t];
}

KERNEL(memory_barriers) {
    __shared__ unsigned long long barrier;
    __shared__ int box[2][128];
    int t = threadIdx.x;
    if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(SHARED(&barrier)) : "memory");
    __syncthreads();
    for (int round = 0; round < 4; round++) {
        unsigned long long token;
        box[round % 2][t] = in[round * 128 + t];
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(SHARED(&barrier)) : "memory");
        for (int is_over = 0; !is_over;)
            asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.s32 %0, 1, 0, p; }"
                         : "=r"(is_over) : "r"(SHARED(&barrier)), "l"(token) : "memory");
        out[round * 128 + t] = box[round % 2][127 - t];
    }
}

KERNEL(matrices) {
    __shared__ __align__(16) int tile[128], turned[128];
    int t = threadIdx.x, lane = t % 32, a, b, c, d;
    tile[t] = in[t];
    __syncthreads();
    unsigned row = SHARED(tile + 4 * (lane * 5 % 32));
    if (t < 32) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[t]) : "r"(row));
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(out[32 + t]), "=r"(out[64 + t]) : "r"(row));
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(row));
        out[128 + t] = a, out[160 + t] = b, out[192 + t] = c, out[224 + t] = d;
        asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%4};" ::"r"(SHARED(turned + 4 * lane)), "r"(a), "r"(b), "r"(c), "r"(d) : "memory");
    }
    __syncthreads();
    out[256 + t] = turned[t];
}

int main() {
    int host[N], *in, *out;
    for (int i = 0; i < N; i++) host[i] = (i + 7) * 2654435761u;
    cudaMalloc(&in, sizeof host), cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
#define SHOW(name) { cudaMemset(out, 0, sizeof host); name<<<1, 128>>>(in, out); \
    int status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); \
    unsigned sum = 0; for (int each : host) sum = (sum ^ sum >> 15) * 31 + each; printf(#name " %d %08x\n", status, sum); }
    SHOW(loads_and_stores) SHOW(address_spaces) SHOW(atomics) SHOW(named_barriers) SHOW(asynchronous_copies) SHOW(memory_barriers) SHOW(matrices)
    cudaFree(in), cudaFree(out);
}
