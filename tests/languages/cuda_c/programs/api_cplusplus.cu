// Static objects, iostream, chrono, threads and exceptions around CUDA calls.
#include <chrono>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <thread>
#include <vector>

__global__ void add(int *sum, int n) { atomicAdd(sum, n); }
__global__ void hello() { printf("device\n"); }

struct Counter {
    int *sum;
    Counter() {
        std::cout << "constructed " << cudaMalloc(&sum, sizeof(int)) << "\n";
        cudaMemset(sum, 0, sizeof(int));
    }
    ~Counter() { std::cout << "destroyed\n"; }
} counter;

int main(int argc, char **) {
    std::cout << "stream\n";
    hello<<<1, 1>>>();
    printf("stdio\n");
    cudaDeviceSynchronize();

    std::vector<std::thread> threads;
    for (int n = 1; n <= 4; n++)
        threads.emplace_back([n] {
            for (int i = 0; i < 10; i++) add<<<1, 1, 0, cudaStreamPerThread>>>(counter.sum, n);
            cudaStreamSynchronize(cudaStreamPerThread);
            cudaSetDevice(99);
        });
    for (auto &thread : threads) thread.join();
    int sum;
    cudaMemcpy(&sum, counter.sum, sizeof sum, cudaMemcpyDeviceToHost);
    std::cout << "sum " << sum << ", this thread's error " << cudaGetLastError() << std::endl;

    auto steady = std::chrono::steady_clock::now();
    auto system = std::chrono::system_clock::now();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    std::cout << "slept " << (std::chrono::steady_clock::now() - steady >= std::chrono::milliseconds(19))
              << (std::chrono::system_clock::now() - system >= std::chrono::milliseconds(19)) << "\n";
    if (argc > 1) throw std::runtime_error("nobody catches this");  // throw
}
