// 3D and layered textures in each address mode, and surfaces in each boundary mode.
#include <cstdio>

const int W = 8, H = 6, D = 5, N = 256;

__global__ void sample(cudaTextureObject_t texture, bool is_layered, float unit, float* out) {
    int i = threadIdx.x;
    float x = (i * 7 % 48 - 8) * 0.25f, y = (i * 5 % 20 - 4) * 0.5f, z = (i * 3 % 32 - 6) * 0.25f;
    x *= unit ? 1.f / W : 1, y *= unit ? 1.f / H : 1, z *= unit ? 1.f / D : 1;
    x += 0.001f, y += 0.001f, z += 0.001f;
    out[i] = is_layered ? tex2DLayered<float>(texture, x, y, i % 7) : tex3D<float>(texture, x, y, z);
}
__global__ void paint(cudaSurfaceObject_t surface) {
    surf3Dwrite(float(threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z), surface, 4 * threadIdx.x, threadIdx.y, threadIdx.z, cudaBoundaryModeZero);
}
__global__ void look(cudaSurfaceObject_t surface, float* out) {
    int i = threadIdx.x;
    surf3Dread(out + i, surface, 4 * (i % 11 - 1), i % 9 - 1, i % 7 - 1, cudaBoundaryModeClamp);
    out[i] += 2 * surf3Dread<float>(surface, 4 * (i % 13 - 2), i % 7, i % 6, cudaBoundaryModeZero);
}
__global__ void stray(cudaSurfaceObject_t surface) { surf3Dwrite(1.f, surface, 4 * W, 0, 0); }

float host[N], *out;
void show() {
    double sum = 0;
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) sum += host[i] * (i % 5 + 1);
    printf(" %.2e", sum);
}

int main() {
    float texels[W * H * D];
    for (int i = 0; i < W * H * D; i++) texels[i] = i * i % 37;
    cudaMalloc(&out, sizeof host);
    auto format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels, 4 * W, W, H), copy.extent = make_cudaExtent(W, H, D), copy.kind = cudaMemcpyHostToDevice;
    for (int flags : {cudaArrayDefault, cudaArrayLayered}) {
        cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, flags), cudaMemcpy3D(&copy);
        resource.res.array.array = copy.dstArray;
        for (int mode = 0; mode < 4; mode++, puts(""))
            for (int manner = 0; manner < 4; manner++) {
                cudaTextureDesc how = {};
                cudaTextureObject_t texture;
                for (auto& each : how.addressMode) each = cudaTextureAddressMode(mode);
                how.filterMode = cudaTextureFilterMode(manner % 2), how.normalizedCoords = manner / 2;
                cudaCreateTextureObject(&texture, &resource, &how, nullptr);
                sample<<<1, N>>>(texture, flags, manner / 2, out), show(), cudaDestroyTextureObject(texture);
            }
        cudaFreeArray(copy.dstArray);
    }
    cudaSurfaceObject_t surface;
    cudaMalloc3DArray(&resource.res.array.array, &format, copy.extent, cudaArraySurfaceLoadStore), cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, dim3(W + 1, H + 1, D + 1)>>>(surface), look<<<1, N>>>(surface, out), show();
    cudaMemcpy3DParms back = {};
    back.srcArray = resource.res.array.array, back.srcPos = make_cudaPos(2, 1, 3), back.dstPtr = copy.srcPtr;
    back.extent = make_cudaExtent(3, 2, 2), back.kind = cudaMemcpyDeviceToHost, cudaMemcpy3D(&back);
    printf("\n%g %g %g\n", texels[0], texels[W + 2], texels[W * H + 3]);
    if (getenv("NO_MISTAKES")) return cudaFree(out), cudaFreeArray(back.srcArray);
    stray<<<1, 1>>>(surface);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
