#include "pair.h"
__global__ void digit_sums(int *a, const int *bases) {
    int sum = 0, x = I * 997;
    for (int k = 0; k < 8; k++) {
        int base = AFTER ? 10 : 10 + bases[k];
        sum += x % base;
        x /= base;
    }
    a[I] = sum;
}
int main() {
    int *a = zeros<int>(1 << 21), *bases = zeros<int>(8);
    THRICE digit_sums<<<8192, 256>>>(a, bases);
}
