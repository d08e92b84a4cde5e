// mistake: The clean-up comes before the last kernel that uses the buffer.
// kind: bad-free
// gpus: 1
#include <cstdio>

__global__ void negate(const int *in, int *out) {
    out[threadIdx.x] = -in[threadIdx.x]; // BLAME
}

int main() {
    const int N = 64;
    int v[N], *din, *dout;
    for (int i = 0; i < N; i++) v[i] = i;
    cudaMalloc(&din, sizeof v);
    cudaMalloc(&dout, sizeof v);
    cudaMemcpy(din, v, sizeof v, cudaMemcpyHostToDevice);
#ifndef FIXED
    cudaFree(din);
#endif
    negate<<<1, N>>>(din, dout);
    cudaMemcpy(v, dout, sizeof v, cudaMemcpyDeviceToHost);
#ifdef FIXED
    cudaFree(din);
#endif
    cudaFree(dout);
    puts(v[N - 1] != 1 - N ? "FAIL" : "PASS");
    return v[N - 1] != 1 - N;
}
