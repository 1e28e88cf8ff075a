// Integrates many damped pendulums with the midpoint rule, using sinf, __sinf and doubles.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct State { float angle, speed; };

template <int KIND, typename T>
__device__ T force(T angle, T speed) { return -(KIND == 0 ? (T)sinf(angle) : KIND == 1 ? (T)__sinf(angle) : (T)sin((double)angle)) - T(0.1) * speed; }

template <int KIND, typename T>
__global__ void swing(State* out, int n, int steps, T dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    T angle = T(2.5) * i / n, speed = 0;
    for (int s = 0; s < steps; s++) {
        T midAngle = angle + dt / 2 * speed, midSpeed = speed + dt / 2 * force<KIND>(angle, speed);
        angle += dt * midSpeed;
        speed += dt * force<KIND>(midAngle, midSpeed);
    }
    out[i].angle = angle; out[i].speed = speed;
}

int main()
{
    const int n = 60000, blocks = (n + 191) / 192;
    State *out, last;
    cudaMalloc(&out, n * sizeof(State));
    for (int v = 0; v < 3; v++) {
        for (int rep = 0; rep < 3; rep++)
            if (v == 0) swing<0><<<blocks, 192>>>(out, n, 60, 0.05f);
            else if (v == 1) swing<1><<<blocks, 192>>>(out, n, 60, 0.05f);
            else swing<2><<<blocks, 192>>>(out, n, 60, 0.05);
        cudaMemcpy(&last, out + n - 1, sizeof(last), cudaMemcpyDeviceToHost);
        printf("%.4f %.4f\n", last.angle, last.speed);
    }
    cudaFree(out);
}
