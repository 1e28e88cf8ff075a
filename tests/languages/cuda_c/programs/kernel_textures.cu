// Texture objects: address modes, normalised coordinates, filtering and texel formats.
#include <stdio.h>

__global__ void across(cudaTextureObject_t image, float scale_x, float y)
{
    for (float x = -5.3f; x < 10; x += 1.7f) printf(" %.3f", tex2D<float>(image, x * scale_x, y));
    printf("\n");
}

__global__ void formats(cudaTextureObject_t bytes, cudaTextureObject_t fractions, cudaTextureObject_t ramp)
{
    uchar4 stored = tex1Dfetch<uchar4>(bytes, 1), outside = tex1Dfetch<uchar4>(bytes, 2);
    float4 scaled = tex1Dfetch<float4>(fractions, 1);
    printf("%d %d %d, %.5f %.5f, %.6f %.6f\n", stored.x, stored.w, outside.x, scaled.x, scaled.w, tex1D<float>(ramp, 0.8f), tex1D<float>(ramp, 9));
}

cudaTextureObject_t overArray(cudaArray_t array, int mode, int filter, int normalised)
{
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = (cudaTextureAddressMode)mode;
    how.filterMode = (cudaTextureFilterMode)filter;
    how.normalizedCoords = normalised;
    cudaTextureObject_t made;
    cudaCreateTextureObject(&made, &resource, &how, NULL);
    return made;
}

int main()
{
    float pixels[2][4] = {{1, 2, 4, 8}, {16, 32, 64, 128}}, back[2] = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t image, row;
    cudaMallocArray(&image, &format, 4, 2);
    cudaMemcpy2DToArray(image, 0, 0, pixels, 16, 16, 2, cudaMemcpyHostToDevice);
    cudaMemcpy2DFromArray(back, 4, image, 8, 0, 4, 2, cudaMemcpyDeviceToHost);
    printf("column %g %g\n", back[0], back[1]);
    for (int normalised = 0; normalised < 2; normalised++)
        for (int filter = 0; filter < 2; filter++)
            for (int mode = 0; mode < 4; mode++) {
                cudaTextureObject_t object = overArray(image, mode, filter, normalised);
                printf("normalised %d, filter %d, mode %d:", normalised, filter, mode);
                across<<<1, 1>>>(object, normalised ? 0.25f : 1, normalised ? 0.5f : 1);
                cudaDeviceSynchronize();
                cudaDestroyTextureObject(object);
            }

    unsigned char colours[] = {1, 2, 3, 4, 51, 6, 7, 255}, *linear;
    cudaMalloc(&linear, 8);
    cudaMemcpy(linear, colours, 8, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = linear;
    resource.res.linear.desc = cudaCreateChannelDesc<uchar4>();
    resource.res.linear.sizeInBytes = 8;
    cudaTextureDesc how = {};
    cudaTextureObject_t bytes, fractions;
    cudaCreateTextureObject(&bytes, &resource, &how, NULL);
    how.readMode = cudaReadModeNormalizedFloat;
    cudaCreateTextureObject(&fractions, &resource, &how, NULL);
    cudaMallocArray(&row, &format, 4);
    cudaMemcpy2DToArray(row, 0, 0, pixels, 16, 16, 1, cudaMemcpyHostToDevice);
    formats<<<1, 1>>>(bytes, fractions, overArray(row, cudaAddressModeClamp, cudaFilterModeLinear, 0));
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    puts(cudaGetErrorName(cudaMemcpy2DToArray(image, 4, 0, pixels, 16, 16, 2, cudaMemcpyHostToDevice)));
    format = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
    puts(cudaGetErrorName(cudaMallocArray(&row, &format, 4)));
    puts(cudaGetErrorName(cudaFreeArray(image)));
}
