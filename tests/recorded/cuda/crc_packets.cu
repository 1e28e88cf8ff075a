// CRC-32 of many packets: bit by bit, with a constant table, and with a shared table.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH 96
__constant__ unsigned table[256];

__global__ void crcBits(const unsigned char* data, unsigned* out)
{
    unsigned p = blockIdx.x * blockDim.x + threadIdx.x, crc = ~0u;
    for (int i = 0; i < LENGTH; i++) {
        crc ^= data[p * LENGTH + i];
        for (int b = 0; b < 8; b++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320u : crc >> 1;
    }
    out[p] = ~crc;
}

__global__ void crcConstant(const unsigned char* data, unsigned* out)
{
    unsigned p = blockIdx.x * blockDim.x + threadIdx.x, crc = ~0u;
    for (int i = 0; i < LENGTH; i++) crc = table[(crc ^ data[p * LENGTH + i]) & 255] ^ crc >> 8;
    out[p] = ~crc;
}

__global__ void crcShared(const unsigned char* data, unsigned* out)
{
    __shared__ unsigned near[256];
    near[threadIdx.x] = table[threadIdx.x];
    __syncthreads();
    unsigned p = blockIdx.x * blockDim.x + threadIdx.x, crc = ~0u;
    for (int i = 0; i < LENGTH; i++) crc = near[(crc ^ data[p * LENGTH + i]) & 255] ^ crc >> 8;
    out[p] = ~crc;
}

int main()
{
    const int packets = 40960;
    unsigned entries[256], s = 6, *out, last;
    for (unsigned i = 0; i < 256; i++) {
        entries[i] = i;
        for (int b = 0; b < 8; b++) entries[i] = entries[i] & 1 ? entries[i] >> 1 ^ 0xEDB88320u : entries[i] >> 1;
    }
    unsigned char *h = (unsigned char*)malloc(packets * LENGTH), *data;
    for (int i = 0; i < packets * LENGTH; i++) { s = s * 1664525u + 1013904223u; h[i] = s >> 24; }
    cudaMalloc(&data, packets * LENGTH); cudaMalloc(&out, packets * sizeof(unsigned));
    cudaMemcpy(data, h, packets * LENGTH, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(table, entries, sizeof(entries));
    for (int v = 0; v < 3; v++) {
        for (int rep = 0; rep < 3; rep++)
            if (v == 0) crcBits<<<packets / 256, 256>>>(data, out);
            else if (v == 1) crcConstant<<<packets / 256, 256>>>(data, out);
            else crcShared<<<packets / 256, 256>>>(data, out);
        cudaMemcpy(&last, out + packets - 1, sizeof(last), cudaMemcpyDeviceToHost);
        printf("%08x\n", last);
    }
    cudaFree(data); cudaFree(out); free(h);
}
