#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define THRICE for (int turn = 0; turn < 3; turn++)

template <typename T = float> T *zeros(size_t count) {
    T *array;
    cudaMalloc(&array, count * sizeof(T));
    cudaMemset(array, 0, count * sizeof(T));
    return array;
}
