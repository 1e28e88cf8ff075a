// nvcc: -lcufft -lcurand
// cuFFT's layouts, and the sequences of cuRAND's host API over several calls.
#include <cufft.h>
#include <curand.h>
#include <cmath>
#include <cstdio>
#include <vector>

const int N = 300000;
void *in, *out;

template <class T> void fill() {
    std::vector<T> values(2048);
    for (int i = 0; i < 2048; i++) values[i] = i * (i + 3) % 7 - 3;
    cudaMemcpy(in, values.data(), 2048 * sizeof(T), cudaMemcpyHostToDevice), cudaMemset(out, 0, 2048 * sizeof(T));
}
template <class T> void show(const char* what, int status, void* from, int count, double scale) {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += values[i] * (i % 13 + 1.0);
    printf("%s: %d, first %.0f, last %.0f, sum %.3e\n", what, status, values[0] * scale + 0.01, values[count - 1] * scale + 0.01, sum);
}
#define FFT(T, plan_it, run_it, result) { cufftHandle plan; fill<T>(); plan_it; show<T>(#plan_it, run_it, result, 2048, 1); cufftDestroy(plan); }
#define RANDOM(T, name, count, ...) show<T>(#name " " #count, curand##name(generator, (T*)out, count, ##__VA_ARGS__), out, count, sizeof #name > 9 ? 100 : 1);

int main() {
    cudaMalloc(&in, 8 * N), cudaMalloc(&out, 8 * N);
    auto ci = (cufftComplex*)in, co = (cufftComplex*)out;
    auto zi = (cufftDoubleComplex*)in, zo = (cufftDoubleComplex*)out;
    int sizes[] = {4, 6}, outer_in[] = {5, 8}, outer_out[] = {4, 7};
    FFT(float, cufftPlan1d(&plan, 60, CUFFT_C2C, 3), cufftExecC2C(plan, ci, co, CUFFT_INVERSE), out)
    FFT(float, cufftPlan1d(&plan, 31, CUFFT_R2C, 3), cufftExecR2C(plan, (float*)in, co), out)
    FFT(float, cufftPlan2d(&plan, 6, 10, CUFFT_R2C), cufftExecR2C(plan, (float*)in, ci), in)
    FFT(float, cufftPlan2d(&plan, 6, 9, CUFFT_C2C), cufftExecC2C(plan, ci, ci, CUFFT_FORWARD), in)
    FFT(double, cufftPlan3d(&plan, 3, 4, 6, CUFFT_D2Z), cufftExecD2Z(plan, (double*)in, zo), out)
    FFT(double, cufftPlanMany(&plan, 2, sizes, outer_in, 2, 90, outer_out, 3, 100, CUFFT_Z2Z, 4), cufftExecZ2Z(plan, zi, zo, CUFFT_FORWARD), out)
    FFT(double, cufftPlanMany(&plan, 1, sizes, sizes, 5, 1, sizes, 5, 1, CUFFT_Z2Z, 5), cufftExecZ2Z(plan, zi, zo, CUFFT_FORWARD), out)

    curandGenerator_t generator;
    for (auto kind : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
#define FRESH curandDestroyGenerator(generator), curandCreateGenerator(&generator, kind), curandSetPseudoRandomGeneratorSeed(generator, 1234);
        curandCreateGenerator(&generator, kind);
        RANDOM(unsigned, Generate, 10) RANDOM(unsigned, Generate, 300000) RANDOM(float, GenerateUniform, 5001) RANDOM(float, GenerateUniform, 5001)
        FRESH RANDOM(float, GenerateNormal, 300000, 3, 2) RANDOM(float, GenerateNormal, 1002, 3, 2) RANDOM(float, GenerateLogNormal, 100, 0, 0.5)
        FRESH RANDOM(double, GenerateUniformDouble, 300000) RANDOM(double, GenerateUniformDouble, 77)
        FRESH RANDOM(double, GenerateNormalDouble, 300000, 3, 2) RANDOM(double, GenerateNormalDouble, 78, 3, 2)
        FRESH RANDOM(float, GenerateUniform, 1000) RANDOM(float, GenerateNormal, 1000, 3, 2) RANDOM(double, GenerateUniformDouble, 1000) RANDOM(float, GenerateUniform, 9000)
        FRESH curandSetGeneratorOffset(generator, 1000003); RANDOM(unsigned, Generate, 5000)
        if (kind == CURAND_RNG_PSEUDO_DEFAULT) { curandSetPseudoRandomGeneratorSeed(generator, 77); RANDOM(unsigned, Generate, 5000) }
        curandDestroyGenerator(generator);
    }
    float on_host[6];
    curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_XORWOW), curandGenerateUniform(generator, on_host, 6);
    printf("on the host: %.5f %.5f\n", on_host[0], on_host[5]);
    cufftHandle plan;
    printf("odd: %d\n", curandGenerateNormal(generator, on_host, 5, 0, 1));
    printf("empty plan: %d\n", cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    printf("other type: %d\n", cufftExecR2C(plan, (float*)in, co));
    cudaFree(in), cudaFree(out);
}
