/* A dot product small enough to count by hand: 1000 elements, in 8 blocks of 128 threads. */
__global__ void dot(const float *a, const float *b, int n, float *result, int *arrivals)
{
    __shared__ float sums[128];
    __shared__ int count;
    int t = threadIdx.x, i = blockIdx.x * 128 + t;

    sums[t] = i < n ? a[i] * b[i] : 0; // the loads
    if (t == 0)
        count = 0;
    __syncthreads();
    atomicAdd(&count, t);
    __syncthreads();
    if (t >= 32)
        return;

    float sum = sums[t] + sums[t + 32] + sums[t + 64] + sums[t + 96];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (t == 0) {
        atomicAdd(result, sum);
        arrivals[blockIdx.x] = count;
    }
}

int main()
{
    float *data;

    cudaMalloc(&data, 16384);
    cudaMemset(data, 0, 16384);
    dot<<<8, 128>>>(data, data + 1024, 1000, data + 2048, (int *)data + 3072);
    cudaFree(data);
    return cudaDeviceSynchronize() != cudaSuccess;
}
