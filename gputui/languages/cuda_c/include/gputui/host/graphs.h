// Graphs, by capture and by explicit nodes. host_api/declarations.py reads the structs from here.
#pragma once

typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct cudaGraphEdgeData_st cudaGraphEdgeData;

typedef enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed,
} cudaStreamCaptureMode;

typedef enum cudaStreamCaptureStatus {
    cudaStreamCaptureStatusNone,
    cudaStreamCaptureStatusActive,
    cudaStreamCaptureStatusInvalidated,
} cudaStreamCaptureStatus;

typedef enum cudaGraphNodeType {
    cudaGraphNodeTypeKernel,
    cudaGraphNodeTypeMemcpy,
    cudaGraphNodeTypeMemset,
    cudaGraphNodeTypeHost,
    cudaGraphNodeTypeGraph,
    cudaGraphNodeTypeEmpty,
    cudaGraphNodeTypeWaitEvent,
    cudaGraphNodeTypeEventRecord,
    cudaGraphNodeTypeMemAlloc = 10,
    cudaGraphNodeTypeMemFree,
} cudaGraphNodeType;

typedef enum cudaGraphExecUpdateResult {
    cudaGraphExecUpdateSuccess,
    cudaGraphExecUpdateError,
    cudaGraphExecUpdateErrorTopologyChanged,
    cudaGraphExecUpdateErrorNodeTypeChanged,
} cudaGraphExecUpdateResult;

enum { cudaGraphInstantiateFlagAutoFreeOnLaunch = 1, cudaGraphInstantiateFlagUseNodePriority = 8 };
enum { cudaGraphDebugDotFlagsVerbose = 1 };

typedef struct cudaKernelNodeParams {
    void* func;
    dim3 gridDim;
    dim3 blockDim;
    unsigned sharedMemBytes;
    void** kernelParams;
    void** extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
    void* dst;
    size_t pitch;
    unsigned value;
    unsigned elementSize;
    size_t width;
    size_t height;
} cudaMemsetParams;

typedef struct cudaHostNodeParams {
    cudaHostFn_t fn;
    void* userData;
} cudaHostNodeParams;

typedef struct cudaGraphExecUpdateResultInfo {
    cudaGraphExecUpdateResult result;
    cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

GPUTUI_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return GPUTUI_CALL(stream, mode);
}
GPUTUI_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return GPUTUI_CALL(stream, graph);
}
GPUTUI_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return GPUTUI_CALL(stream, status);
}

GPUTUI_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) { return GPUTUI_CALL(graph); }
GPUTUI_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) { return GPUTUI_CALL(clone, graph); }
GPUTUI_API cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return GPUTUI_CALL(graph); }
GPUTUI_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return GPUTUI_CALL(graph, nodes, count);
}
GPUTUI_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return GPUTUI_CALL(graph, nodes, count);
}
GPUTUI_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                         cudaGraphEdgeData* data, size_t* count) {
    return GPUTUI_CALL(graph, from, to, count);
}
GPUTUI_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                                size_t count) {
    return GPUTUI_CALL(graph, from, to, count);
}
GPUTUI_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return GPUTUI_CALL(node, type);
}
GPUTUI_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
    return GPUTUI_CALL(graph, path);
}

#define GPUTUI_NEW_NODE cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count
#define GPUTUI_ADD_NODE(...) GPUTUI_CALL(node, graph, after, count, __VA_ARGS__)
GPUTUI_API cudaError_t cudaGraphAddKernelNode(GPUTUI_NEW_NODE, const cudaKernelNodeParams* launch) {
    return GPUTUI_ADD_NODE(launch);
}
GPUTUI_API cudaError_t cudaGraphAddMemcpyNode(GPUTUI_NEW_NODE, const cudaMemcpy3DParms* copy) {
    return GPUTUI_ADD_NODE(copy);
}
GPUTUI_API cudaError_t cudaGraphAddMemcpyNode1D(GPUTUI_NEW_NODE, void* to, const void* source, size_t size,
                                                cudaMemcpyKind kind) {
    return GPUTUI_ADD_NODE(to, source, size, kind);
}
GPUTUI_API cudaError_t cudaGraphAddMemsetNode(GPUTUI_NEW_NODE, const cudaMemsetParams* fill) {
    return GPUTUI_ADD_NODE(fill);
}
GPUTUI_API cudaError_t cudaGraphAddHostNode(GPUTUI_NEW_NODE, const cudaHostNodeParams* call) {
    return GPUTUI_ADD_NODE(call);
}
GPUTUI_API cudaError_t cudaGraphAddChildGraphNode(GPUTUI_NEW_NODE, cudaGraph_t child) { return GPUTUI_ADD_NODE(child); }
GPUTUI_API cudaError_t cudaGraphAddEventRecordNode(GPUTUI_NEW_NODE, cudaEvent_t event) {
    return GPUTUI_ADD_NODE(event);
}
GPUTUI_API cudaError_t cudaGraphAddEventWaitNode(GPUTUI_NEW_NODE, cudaEvent_t event) { return GPUTUI_ADD_NODE(event); }
GPUTUI_API cudaError_t cudaGraphAddEmptyNode(GPUTUI_NEW_NODE) { return GPUTUI_ADD_NODE(0); }
GPUTUI_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
    return GPUTUI_CALL(node, launch);
}

GPUTUI_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* made, cudaGraph_t graph,
                                            unsigned long long flags GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(made, graph);
}
GPUTUI_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* made, cudaGraph_t graph,
                                                     unsigned long long flags GPUTUI_DEFAULT(0)) {
    return cudaGraphInstantiate(made, graph, flags);
}
GPUTUI_API cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return GPUTUI_CALL(executable, stream);
}
GPUTUI_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return GPUTUI_CALL(executable); }
GPUTUI_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                           cudaGraphExecUpdateResultInfo* result) {
    result->errorNode = result->errorFromNode = 0;
    return GPUTUI_CALL(executable, graph, result);
}
GPUTUI_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                        const cudaKernelNodeParams* launch) {
    return GPUTUI_CALL(executable, node, launch);
}
GPUTUI_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                          const void* source, size_t size, cudaMemcpyKind kind) {
    return GPUTUI_CALL(executable, node, to, source, size, kind);
}

// The launch comes back for each host function, which must run on the program's own thread.
GPUTUI_API cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    cudaHostNodeParams due = {0, 0};
    const gputui_word where = (gputui_word)&due;
    cudaError_t status = GPUTUI_CALL(executable, stream, &due);
    while (status == cudaSuccess && due.fn)
        due.fn(due.userData), status = (cudaError_t)gputui_call("resume_graph", &where);
    return status;
}

#ifdef __cplusplus
// The forms that books have, from before CUDA 12 and 13.
extern "C++" {
GPUTUI_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* made, cudaGraph_t graph, cudaGraphNode_t* culprit,
                                            char* log, size_t size) {
    return cudaGraphInstantiate(made, graph);
}
GPUTUI_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t* culprit,
                                           cudaGraphExecUpdateResult* result) {
    return GPUTUI_CALL(executable, graph, result);
}
GPUTUI_DROPPED("give it a null pointer for the edges' data, before the count")
GPUTUI_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                const cudaGraphNode_t* to, size_t count) {
    return cudaGraphAddDependencies(graph, from, to, 0, count);
}
GPUTUI_DROPPED("give it a null pointer for the edges' data, before the count")
GPUTUI_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
    return cudaGraphGetEdges(graph, from, to, 0, count);
}
}
#endif
