// mistake: The sum is taken to start at zero because fresh managed memory usually does.
// kind: uninitialized
// gpus: 1
#include <cstdio>

__global__ void total(const int *v, int *sum) {
    atomicAdd(sum, v[threadIdx.x]); // BLAME
}

int main() {
    const int N = 100;
    int *v, *sum;
    cudaMallocManaged(&v, N * sizeof(int));
    cudaMallocManaged(&sum, sizeof(int));
    for (int i = 0; i < N; i++) v[i] = i;
#ifdef FIXED
    *sum = 0;
#endif
    total<<<1, N>>>(v, sum);
    cudaDeviceSynchronize();
    int bad = *sum != N * (N - 1) / 2;
    cudaFree(v); cudaFree(sum);
    puts(bad ? "FAIL" : "PASS");
    return bad;
}
