// Memory access patterns whose profiler counters on an H100 are in patterns.tsv.
// Every kernel is launched once, with 64 blocks of 256 threads.
#define ID (blockIdx.x * blockDim.x + threadIdx.x)
extern "C" {
__global__ void unit_stride(const float *in, float *out)
{
    out[ID] = in[ID];
}
__global__ void offset_by_one(const float *in, float *out)
{
    out[ID] = in[ID + 1];
}
__global__ void stride_two(const float *in, float *out)
{
    out[ID * 2] = in[ID * 2];
}
__global__ void stride_thirty_two(const float *in, float *out)
{
    out[ID] = in[ID * 32];
}
__global__ void broadcast(const float *in, float *out)
{
    out[ID] = in[ID / 32];
}
__global__ void wide(const float4 *in, float4 *out)
{
    out[ID] = in[ID];
}
__global__ void odd_lanes(const float *in, float *out)
{
    if (ID & 1)
        out[ID] = in[ID];
}
}
template <class T> __device__ void through_shared(const T *in, T *out, int write, int read)
{
    __shared__ T cells[2048];
    cells[write] = in[ID];
    __syncthreads();
    out[ID] = cells[read];
}
#define ME threadIdx.x
#define OTHER (255 - threadIdx.x)
extern "C" {
__global__ void shared_unit(const float *in, float *out)
{
    through_shared(in, out, ME, OTHER);
}
__global__ void shared_stride_two(const float *in, float *out)
{
    through_shared(in, out, ME * 2, OTHER * 2);
}
__global__ void shared_stride_eight(const float *in, float *out)
{
    through_shared(in, out, ME * 8, OTHER * 8);
}
__global__ void shared_broadcast(const float *in, float *out)
{
    through_shared(in, out, ME, OTHER / 32);
}
__global__ void shared_double(const double *in, double *out)
{
    through_shared(in, out, ME, OTHER);
}
__global__ void shared_wide(const float4 *in, float4 *out)
{
    through_shared(in, out, ME, OTHER);
}
}
int main()
{
    float *in, *out;
    cudaMalloc(&in, 4 << 20), cudaMalloc(&out, 4 << 20), cudaMemset(in, 0, 4 << 20);
#define RUN(kernel, type) kernel<<<64, 256>>>((type *)in, (type *)out)
    RUN(unit_stride, float), RUN(offset_by_one, float), RUN(stride_two, float),
        RUN(stride_thirty_two, float);
    RUN(broadcast, float), RUN(wide, float4), RUN(odd_lanes, float);
    RUN(shared_unit, float), RUN(shared_stride_two, float), RUN(shared_stride_eight, float);
    RUN(shared_broadcast, float), RUN(shared_double, double), RUN(shared_wide, float4);
    cudaFree(in), cudaFree(out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
