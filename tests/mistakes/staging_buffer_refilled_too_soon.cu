// mistake: The pinned staging buffer is refilled while its last upload may still be reading it.
// kind: missing-sync
// gpus: 1
#include <cstdio>
#include <cstring>

int main() {
    const int CHUNK = 2048, CHUNKS = 4;
    static int in[CHUNKS * CHUNK], out[CHUNKS * CHUNK];
    int *staging, *d;
    for (int i = 0; i < CHUNKS * CHUNK; i++) in[i] = 7 * i;
    cudaMallocHost(&staging, CHUNK * sizeof(int));
    cudaMalloc(&d, sizeof in);
    for (int c = 0; c < CHUNKS; c++) {
#ifdef FIXED
        cudaStreamSynchronize(0);
#endif
        memcpy(staging, in + c * CHUNK, CHUNK * sizeof(int)); // BLAME
        cudaMemcpyAsync(d + c * CHUNK, staging, CHUNK * sizeof(int), cudaMemcpyHostToDevice);
    }
    cudaMemcpy(out, d, sizeof out, cudaMemcpyDeviceToHost);
    int bad = memcmp(in, out, sizeof in) != 0;
    cudaFree(d); cudaFreeHost(staging);
    puts(bad ? "FAIL" : "PASS");
    return bad;
}
