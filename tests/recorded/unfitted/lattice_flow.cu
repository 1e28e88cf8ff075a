// A physicist's style: lattice Boltzmann steps in double precision, with nine populations in two layouts.
#include <cstdio>
const int NX = 512, NY = 384, Q = 9;
__constant__ int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ double w[Q] = {4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};
template <bool Planar> __device__ size_t at(int x, int y, int q) { return Planar ? (q * NY + y) * NX + x : (y * NX + x) * Q + q; }

template <bool Planar> __global__ void initialise(double *f) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    for (int q = 0; q < Q; ++q) f[at<Planar>(x, y, q)] = w[q] * (1 + 0.03 * cx[q] * sin(2 * 3.141592653589793 * y / NY));
}
template <bool Planar> __global__ void stream_collide(const double *f1, double *f2, double omega) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    double f[Q], rho = 0, ux = 0, uy = 0;
    for (int q = 0; q < Q; ++q) {
        f[q] = f1[at<Planar>((x - cx[q] + NX) % NX, (y - cy[q] + NY) % NY, q)];
        rho += f[q], ux += cx[q] * f[q], uy += cy[q] * f[q];
    }
    ux /= rho, uy /= rho;
    for (int q = 0; q < Q; ++q) {
        double cu = 3 * (cx[q] * ux + cy[q] * uy);
        f2[at<Planar>(x, y, q)] = (1 - omega) * f[q] + omega * w[q] * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
    }
}
template <bool Planar> void simulate(double *f1, double *f2) {
    dim3 grid(NX / 64, NY);
    initialise<Planar><<<grid, 64>>>(f1);
    stream_collide<Planar><<<grid, 64>>>(f1, f2, 1.2);
    stream_collide<Planar><<<grid, 64>>>(f2, f1, 1.2);
    double rest;
    cudaMemcpy(&rest, f1, 8, cudaMemcpyDeviceToHost), printf("%.6f\n", rest);
}
int main() {
    double *f1, *f2;
    cudaMalloc(&f1, 8 * NX * NY * Q), cudaMalloc(&f2, 8 * NX * NY * Q);
    simulate<true>(f1, f2), simulate<false>(f1, f2);
    cudaFree(f1), cudaFree(f2);
}
