// A student's style: each query keeps its nearest points in a sorted array; and edit distances, a row at a time.
#include <cstdio>
#include <cstdlib>
#define K 8
struct Point { float x, y, z; };
__global__ void knn(const Point *points, int n, int *nearest) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, who[K];
    float best[K];
    for (int i = 0; i < K; i++) best[i] = 1e30f, who[i] = -1;
    for (int j = 0; j < n; j++) {
        float d = sqrtf(powf(points[id].x - points[j].x, 2) + powf(points[id].y - points[j].y, 2) + powf(points[id].z - points[j].z, 2));
        int i = K - 1;
        if (d >= best[i]) continue;
        for (; i > 0 && best[i - 1] > d; i--) best[i] = best[i - 1], who[i] = who[i - 1];
        best[i] = d, who[i] = j;
    }
    nearest[id] = who[K - 1];
}
__global__ void editDistance(const char *text, int *distance) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, row[17];
    for (int j = 0; j <= 16; j++) row[j] = j;
    for (int i = 1; i <= 24; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= 16; j++) {
            int next = min(min(row[j], row[j - 1]) + 1, diagonal + (text[id + i] != text[j]));
            diagonal = row[j], row[j] = next;
        }
    }
    distance[id] = row[16];
}
int main() {
    const int n = 32768;
    static Point h[n];
    static char letters[n + 32];
    unsigned s = 1;
    auto next = [&] { return (s = s * 1664525 + 1013904223) >> 16; };
    for (auto &p : h) p = {next() / 64.f, next() / 64.f, next() / 64.f};
    for (auto &c : letters) c = "acgt"[next() % 4];
    Point *points; char *text; int *out, answer;
    cudaMalloc(&points, sizeof h), cudaMalloc(&text, sizeof letters), cudaMalloc(&out, n * 4);
    cudaMemcpy(points, h, sizeof h, cudaMemcpyHostToDevice), cudaMemcpy(text, letters, sizeof letters, cudaMemcpyHostToDevice);
    knn<<<n / 256, 128>>>(points, 256, out);
    cudaMemcpy(&answer, out + 99, 4, cudaMemcpyDeviceToHost), printf("%d\n", answer);
    editDistance<<<n / 128, 128>>>(text, out);
    cudaMemcpy(&answer, out + 99, 4, cudaMemcpyDeviceToHost), printf("%d\n", answer);
    cudaFree(points), cudaFree(text), cudaFree(out);
}
