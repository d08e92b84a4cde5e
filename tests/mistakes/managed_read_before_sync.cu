// mistake: The host checks managed memory straight after the launch, without waiting for the kernel.
// kind: missing-sync
// gpus: 1
#include <cstdio>

__global__ void twice(int *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] *= 2;
}

int main() {
    const int N = 3000;
    int *v, bad = 0;
    cudaMallocManaged(&v, N * sizeof(int));
    for (int i = 0; i < N; i++) v[i] = i;
    twice<<<(N + 255) / 256, 256>>>(v, N);
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    for (int i = 0; i < N; i++) bad += v[i] != 2 * i; // BLAME
    cudaFree(v);
    puts(bad ? "FAIL" : "PASS");
    return bad ? 1 : 0;
}
