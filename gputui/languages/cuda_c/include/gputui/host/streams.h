// Streams and events.
#pragma once

GPUTUI_API cudaError_t cudaStreamCreate(cudaStream_t* stream) { return GPUTUI_CALL(stream); }
GPUTUI_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return GPUTUI_CALL(stream, flags);
}
GPUTUI_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return GPUTUI_CALL(stream, flags, priority);
}
GPUTUI_API cudaError_t cudaStreamDestroy(cudaStream_t stream) { return GPUTUI_CALL(stream); }
GPUTUI_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) { return GPUTUI_CALL(stream, flags); }
GPUTUI_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return GPUTUI_CALL(stream, priority);
}
GPUTUI_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return GPUTUI_CALL(least, greatest);
}
GPUTUI_API cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return GPUTUI_CALL(stream); }
GPUTUI_API cudaError_t cudaStreamQuery(cudaStream_t stream) { return GPUTUI_CALL(stream); }
GPUTUI_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(stream, event, flags);
}

// Work is executed when it is enqueued, so a callback's turn has come as soon as it is added, unless it is captured.
GPUTUI_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    int is_due = 0;
    cudaError_t status = GPUTUI_CALL(stream, function, data, &is_due);
    if (is_due) function(data);
    return status;
}
GPUTUI_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                             unsigned flags) {
    cudaError_t status = GPUTUI_CALL(stream, function);
    if (status == cudaSuccess) function(stream, status, data);
    return status;
}

GPUTUI_API cudaError_t cudaEventCreate(cudaEvent_t* event) { return GPUTUI_CALL(event); }
GPUTUI_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return GPUTUI_CALL(event, flags);
}
GPUTUI_API cudaError_t cudaEventDestroy(cudaEvent_t event) { return GPUTUI_CALL(event); }
GPUTUI_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(event, stream);
}
GPUTUI_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream GPUTUI_DEFAULT(0),
                                                unsigned flags GPUTUI_DEFAULT(0)) {
    return cudaEventRecord(event, stream);
}
GPUTUI_API cudaError_t cudaEventSynchronize(cudaEvent_t event) { return GPUTUI_CALL(event); }
GPUTUI_API cudaError_t cudaEventQuery(cudaEvent_t event) { return GPUTUI_CALL(event); }
GPUTUI_API cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return GPUTUI_CALL(ms, start, end);
}
