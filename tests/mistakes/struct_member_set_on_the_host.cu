// mistake: cudaMalloc is asked to fill in a member of a struct that is itself in device memory.
// kind: device-pointer
// gpus: 1
#include <cstdio>

struct Vector { int *data; int n; };

__global__ void count(Vector *v) {
    v->data[threadIdx.x] = threadIdx.x;
}

int main() {
    const int N = 64;
    int out[N];
    Vector host = {NULL, N}, *v;
    cudaMalloc(&v, sizeof(Vector));
#ifdef FIXED
    cudaMalloc(&host.data, sizeof out);
    cudaMemcpy(v, &host, sizeof host, cudaMemcpyHostToDevice);
#else
    cudaMalloc(&v->data, sizeof out); // BLAME
#endif
    count<<<1, N>>>(v);
    cudaMemcpy(out, host.data, sizeof out, cudaMemcpyDeviceToHost);
    cudaFree(host.data); cudaFree(v);
    puts(out[N - 1] != N - 1 ? "FAIL" : "PASS");
    return out[N - 1] != N - 1;
}
