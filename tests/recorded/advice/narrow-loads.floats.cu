#include "pair.h"
__global__ void halve(const float *in, float *out) {
#if AFTER
    float4 v = ((const float4 *)in)[I];
    ((float4 *)out)[I] = make_float4(v.x / 2, v.y / 2, v.z / 2, v.w / 2);
#else
    out[I] = in[I] / 2;
#endif
}
int main() {
    float *in = zeros(1 << 21), *out = zeros(1 << 21);
    THRICE halve<<<AFTER ? 2048 : 8192, 256>>>(in, out);
}
