// Graphs of explicit nodes, captures over two streams, updates, the errors of a capture, and a memory pool's figures.
#include <cstdio>

__global__ void scale(int* x, int by, int plus) { x[threadIdx.x] = x[threadIdx.x] * by + plus; }
__global__ void join(int* x, const int* y) { x[threadIdx.x] += y[threadIdx.x]; }
void say(void* data) { printf("host node sees %d\n", *(int*)data); }
#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call));

int main() {
    int *x, *y, *host, by = 3, plus = 1;
    cudaMalloc(&x, 128), cudaMalloc(&y, 128), cudaMallocHost(&host, 128);
    cudaStream_t s, other;
    cudaEvent_t forked, joined;
    cudaStreamCreate(&s), cudaStreamCreate(&other), cudaEventCreate(&forked), cudaEventCreate(&joined);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphNode_t fill, kernel, copy, call, empty, all[8];
    size_t count, edges;

    cudaGraphCreate(&graph, 0);
    void* arguments[] = {&x, &by, &plus};
    cudaKernelNodeParams launch = {(void*)scale, dim3(1), dim3(32), 0, arguments, nullptr};
    cudaMemsetParams pattern = {x, 0, 0x0102, 4, 32, 1};
    cudaHostNodeParams callback = {say, host};
    cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch), cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern);
    cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1), cudaGraphAddEmptyNode(&empty, graph, &kernel, 1);
    cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, host, x, 128, cudaMemcpyDeviceToHost), cudaGraphAddHostNode(&call, graph, &copy, 1, &callback);
    count = 8, cudaGraphGetNodes(graph, all, &count), cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    cudaGraphNodeType type;
    for (size_t i = 0; i < count; i++) cudaGraphNodeGetType(all[i], &type), printf("%d ", type);
    printf("with %zu edges\n", edges);
    cudaGraphInstantiate(&exec, graph), cudaGraphLaunch(exec, s), cudaStreamSynchronize(s);
    by = 5, cudaGraphExecKernelNodeSetParams(exec, kernel, &launch), cudaGraphLaunch(exec, 0), cudaDeviceSynchronize();

    for (int round = 0; round < 2; round++) {
        cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
        cudaMemsetAsync(y, 0, 128, s), cudaEventRecord(forked, s), cudaStreamWaitEvent(other, forked);
        scale<<<1, 32, 0, s>>>(x, 2, round), scale<<<1, 32, 0, other>>>(y, 1, 7);
        cudaEventRecord(joined, other), cudaStreamWaitEvent(s, joined);
        join<<<1, 32, 0, s>>>(x, y), cudaMemcpyAsync(host, x, 4, cudaMemcpyDeviceToHost, s), cudaLaunchHostFunc(s, say, host);
        cudaStreamEndCapture(s, &graph), cudaGraphGetNodes(graph, nullptr, &count), cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
        cudaGraphExecUpdateResultInfo info;
        SHOW(cudaGraphExecUpdate(exec, graph, &info))
        printf("%zu nodes, %zu edges, result %d\n", count, edges, info.result);
        if (!round) cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0);
        cudaGraphDestroy(graph), cudaGraphLaunch(exec, s), cudaGraphLaunch(exec, s), cudaStreamSynchronize(s);
    }

    cudaMemPool_t pool;
    unsigned long long threshold = ~0ull, figures[4];
    auto figures_of = [&](const char* when) {
        for (int i = 0; i < 4; i++) cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(cudaMemPoolAttrReservedMemCurrent + i), figures + i);
        printf("%s: %llu %llu %llu %llu\n", when, figures[0], figures[1], figures[2], figures[3]);
    };
    char *first, *second;
    cudaDeviceGetDefaultMemPool(&pool, 0), figures_of("new");
    cudaMallocAsync(&first, 1 << 20, s), cudaMallocAsync(&second, 40 << 20, s), figures_of("allocated");
    cudaFreeAsync(first, s), cudaFreeAsync(second, s), cudaStreamSynchronize(s), figures_of("freed");
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
    cudaMallocFromPoolAsync(&first, 1 << 20, pool, s), cudaFreeAsync(first, s), cudaStreamSynchronize(s), figures_of("kept");
    cudaMemPoolTrimTo(pool, 0), figures_of("trimmed");

    if (getenv("NO_MISTAKES")) return cudaFree(x), cudaFree(y), cudaFreeHost(host);
    cudaStreamCaptureStatus status;
#define DURING(...) cudaGetLastError(), cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); SHOW((__VA_ARGS__)) \
    cudaStreamIsCapturing(s, &status), printf("  status %d, ", status); SHOW(cudaStreamEndCapture(s, &graph))
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal)) SHOW(cudaStreamEndCapture(s, &graph))
    DURING(cudaStreamSynchronize(s)) DURING(cudaDeviceSynchronize()) DURING(cudaMalloc(&first, 4))
    DURING(cudaMemcpy(host, x, 4, cudaMemcpyDeviceToHost)) DURING(scale<<<1, 1>>>(x, 1, 1), cudaGetLastError())
    DURING(cudaEventRecord(forked, s), cudaEventSynchronize(forked)) DURING(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal))
    DURING(cudaEventRecord(forked, s), cudaStreamWaitEvent(other, forked), cudaMemsetAsync(y, 0, 4, other))
    for (int code = 900; code <= 910; code += code == 907 ? 3 : 1) puts(cudaGetErrorString(cudaError_t(code)));
}
