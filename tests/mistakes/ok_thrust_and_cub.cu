// mistake: None; Thrust and CUB allocate, launch and copy on the program's behalf.
// kind: none
// gpus: 1
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>

int main() {
    const int N = 10000;
    thrust::device_vector<int> v(N), sum(1);
    int *data = thrust::raw_pointer_cast(v.data()), *result = thrust::raw_pointer_cast(sum.data());
    size_t bytes = 0;
    thrust::sequence(v.begin(), v.end());
    cub::DeviceReduce::Sum(NULL, bytes, data, result, N);
    thrust::device_vector<char> scratch(bytes);
    cub::DeviceReduce::Sum(thrust::raw_pointer_cast(scratch.data()), bytes, data, result, N);
    thrust::inclusive_scan(v.begin(), v.end(), v.begin());
    int bad = sum[0] != N * (N - 1) / 2 || v[N - 1] != sum[0];
    puts(bad ? "FAIL" : "PASS");
    return bad;
}
