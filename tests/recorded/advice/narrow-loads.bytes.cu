#include "pair.h"
__global__ void invert(const unsigned char *in, unsigned char *out) {
#if AFTER
    uint4 v = ((const uint4 *)in)[I];
    ((uint4 *)out)[I] = make_uint4(~v.x, ~v.y, ~v.z, ~v.w);
#else
    out[I] = 255 - in[I];
#endif
}
int main() {
    unsigned char *in = zeros<unsigned char>(1 << 23), *out = zeros<unsigned char>(1 << 23);
    THRICE invert<<<AFTER ? 2048 : 32768, 256>>>(in, out);
}
