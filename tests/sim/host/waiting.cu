// Missing synchronisation, and the right ways to wait that must be left alone.
#include "scenario.h"

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <semaphore.h>
#include <thread>
#include <unistd.h>
#include <vector>

static volatile int sink;

SCENARIO(host_reads_a_pending_download)
{
    cudaMemcpyAsync(pinned, device, BYTES, D2H, one);
    sink = pinned[7]; // FINDS missing-sync: reads byte 28
}

SCENARIO(host_overwrites_a_pending_upload)
{
    cudaMemcpyAsync(device, pinned, BYTES, H2D, one);
    sink = pinned[0];
    pinned[9] = 1; // FINDS missing-sync: may still be reading
}

SCENARIO(host_reads_managed_memory_early)
{
    fill<<<1, N>>>(managed, 1);
    sink = managed[N - 1]; // FINDS missing-sync: the kernel 'fill'
}

SCENARIO(host_waits_for_the_wrong_stream)
{
    fill<<<1, N, 0, one>>>(pinned, 1);
    cudaStreamSynchronize(two);
    sink = pinned[0]; // FINDS missing-sync: nothing has waited
}

SCENARIO(host_waits_for_the_wrong_device)
{
    fill<<<1, N>>>(pinned, 1);
    cudaSetDevice(1);
    cudaDeviceSynchronize();
    sink = pinned[0]; // FINDS missing-sync: nothing has waited
}

SCENARIO(host_waits_for_an_earlier_event)
{
    cudaEvent_t event;

    cudaEventCreate(&event);
    cudaEventRecord(event, one);
    fill<<<1, N, 0, one>>>(pinned, 1);
    cudaEventSynchronize(event);
    sink = pinned[0]; // FINDS missing-sync: nothing has waited
}

SCENARIO(host_walks_into_pending_bytes)
{
    cudaMemcpyAsync(pinned + N - 1, device, 4, D2H, one);
    for (int i = 0; i < N; i++)
        sink = pinned[i]; // FINDS missing-sync: reads byte 1020
}

SCENARIO(host_reads_registered_memory_early)
{
    std::vector<int> v(16 * N);

    cudaHostRegister(v.data(), 16 * BYTES, cudaHostRegisterMapped);
    fill<<<16, N>>>(v.data(), 1);
    add<<<16, N>>>(v.data(), 1);
    sink = v[8 * N]; // FINDS missing-sync: registered at line
    cudaHostUnregister(v.data());
    EXPECT(v[0] == 2 && v.back() == 2);
}

SCENARIO(host_saves_a_pending_download)
{
    FILE *file = tmpfile();

    cudaMemcpyAsync(pinned + 1, device, 4, D2H, one);
    sink = write(fileno(file), pinned, BYTES); // FINDS missing-sync: reads byte 4
    EXPECT(sink == BYTES);
}

SCENARIO(time_of_an_event_not_reached)
{
    cudaEvent_t start, stop;
    float ms;

    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    for (int i = 0; i < 8; i++)
        cudaMemsetAsync(device, 0, BYTES), fill<<<1, N>>>(device, 1);
    cudaEventRecord(stop);
    cudaEventElapsedTime(&ms, start, stop); // FINDS missing-sync: has not reached
    EXPECT(cudaEventSynchronize(stop) == cudaSuccess);
    EXPECT(cudaEventElapsedTime(&ms, start, stop) == cudaSuccess && ms > 0);
}

SCENARIO(download_in_another_stream)
{
    fill<<<1, N, 0, one>>>(device, 1);
    cudaMemcpyAsync(pinned, device, BYTES, D2H, two); // FINDS missing-sync: two streams
}

SCENARIO(non_blocking_stream_ignores_the_default)
{
    cudaStream_t apart;

    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    fill<<<1, N, 0, apart>>>(device, 1);
    cudaMemcpy(pinned, device, BYTES, D2H); // FINDS missing-sync: two streams
}

SCENARIO(streams_write_different_values)
{
    cudaMemsetAsync(device, 1, BYTES, one);
    cudaMemsetAsync(device, 2, BYTES, two); // FINDS missing-sync: two streams
}

SCENARIO(freed_while_another_stream_uses_it)
{
    fill<<<1, N, 0, one>>>(device, 1);
    cudaFreeAsync(device, two); // FINDS missing-sync: two streams
}

SCENARIO(threads_share_a_scratch_buffer)
{
    auto work = [](cudaStream_t stream, int value) {
        for (int i = 0; i < 50; i++)
            cudaMemsetAsync(device, value, BYTES, stream); // FINDS missing-sync: two streams
        cudaStreamSynchronize(stream);
    };
    std::thread first(work, one, 1), second(work, two, 2);

    first.join();
    second.join();
}

SCENARIO(managed_memory_is_not_zero)
{
    int *fresh;

    cudaMallocManaged(&fresh, BYTES);
    EXPECT(fresh[0] != 0);
    for (int i = 0; i < N; i++)
        fresh[i] = i;
    add<<<1, N>>>(fresh, 1);
    cudaDeviceSynchronize();
    EXPECT(fresh[N - 1] == N);
}

SCENARIO(streams_write_the_same_values)
{
    fill<<<1, N, 0, one>>>(device, 1);
    fill<<<1, N, 0, two>>>(device, 1);
}

__global__ void count_on_device(int *counter)
{
    atomicAdd(counter, 1);
}

__global__ void count_in_system(int *counter)
{
    atomicAdd_system(counter, 1);
}

SCENARIO(streams_of_one_device_share_atomics)
{
    *pinned = 0;
    count_on_device<<<1, N, 0, one>>>(pinned);
    count_on_device<<<1, N, 0, two>>>(pinned);
    cudaDeviceSynchronize();
    EXPECT(*pinned == 2 * N);
}

SCENARIO(devices_share_atomics_of_system_scope)
{
    *managed = 0;
    count_in_system<<<1, N>>>(managed);
    cudaSetDevice(1);
    count_in_system<<<1, N>>>(managed);
    cudaDeviceSynchronize();
    cudaSetDevice(0);
    cudaDeviceSynchronize();
    EXPECT(*managed == 2 * N);
}

SCENARIO(devices_take_turns_with_atomics)
{
    *pinned = 0;
    for (int i = 0; i < 2; i++) {
        cudaSetDevice(i);
        count_on_device<<<1, N>>>(pinned);
        cudaDeviceSynchronize();
    }
    EXPECT(*pinned == 2 * N);
}

SCENARIO(streams_keep_to_their_halves)
{
    add<<<1, 7, 0, one>>>(device, 1);
    add<<<1, 7, 0, two>>>(device + 7, 2);
}

SCENARIO(default_stream_orders_the_others)
{
    fill<<<1, N, 0, one>>>(device, 1);
    add<<<1, N>>>(device, 2);
    add<<<1, N, 0, two>>>(device, 3);
    cudaMemcpy(pinned, device, BYTES, D2H);
    EXPECT(pinned[0] == 6);
}

SCENARIO(polling)
{
    cudaEvent_t event;

    cudaEventCreate(&event);
    fill<<<1, N, 0, one>>>(pinned, 1);
    while (cudaStreamQuery(one) == cudaErrorNotReady)
        continue;
    EXPECT(pinned[0] == 1);
    fill<<<1, N, 0, one>>>(pinned, 2);
    cudaEventRecord(event, one);
    while (cudaEventQuery(event) == cudaErrorNotReady)
        continue;
    EXPECT(pinned[0] == 2 && cudaGetLastError() == cudaSuccess);
}

SCENARIO(freeing_waits_for_the_device)
{
    fill<<<1, N, 0, one>>>(pinned, 1);
    cudaStreamDestroy(one);
    cudaFree(device);
    EXPECT(pinned[0] == 1);
}

SCENARIO(double_buffering_in_one_page)
{
    const int HALF = N / 2;
    cudaStream_t streams[] = {one, two};

    for (int round = 0; round < 6; round++) {
        int *on_host = pinned + round % 2 * HALF, *on_device = device + round % 2 * HALF;

        cudaStreamSynchronize(streams[round % 2]);
        EXPECT(on_host[HALF - 1] == (round < 2 ? 0 : round - 1));
        for (int i = 0; i < HALF; i++)
            on_host[i] = round;
        cudaMemcpyAsync(on_device, on_host, BYTES / 2, H2D, streams[round % 2]);
        add<<<1, HALF, 0, streams[round % 2]>>>(on_device, 1);
        cudaMemcpyAsync(on_host, on_device, BYTES / 2, D2H, streams[round % 2]);
    }
}

SCENARIO(reading_a_file_beside_pending_bytes)
{
    FILE *zeros = fopen("/dev/zero", "rb");

    setvbuf(zeros, NULL, _IONBF, 0);
    cudaMemcpyAsync(pinned, device, BYTES / 2, D2H, one);
    EXPECT(fread(pinned + N / 2, 1, BYTES / 2, zeros) == BYTES / 2);
    EXPECT(read(fileno(zeros), pinned + N / 2, BYTES / 2) == BYTES / 2);
    sink = pinned[0]; // FINDS missing-sync: reads byte 0
}

SCENARIO(runtime_writes_beside_pending_bytes)
{
    fill<<<1, 2>>>(managed, 1);
    EXPECT(cudaMalloc((void **)(managed + 8), BYTES) == cudaSuccess);
    sink = managed[1]; // FINDS missing-sync: reads byte 4
}

SCENARIO(pageable_async_copies)
{
    std::vector<int> v(N, 5);

    cudaMemcpyAsync(device, v.data(), BYTES, H2D, one);
    v.assign(N, 0);
    cudaMemcpyAsync(v.data(), device, BYTES, D2H, one);
    EXPECT(v[N - 1] == 5);
}

__global__ void signal_host(volatile int *mailbox)
{
    mailbox[1] = 42;
    __threadfence_system();
    mailbox[0] = 1;
}

SCENARIO(host_spins_on_a_flag)
{
    signal_host<<<1, 1>>>(pinned);
    while (!*(volatile int *)pinned)
        continue;
    EXPECT(pinned[1] == 42);
}

SCENARIO(host_function_between_kernels)
{
    fill<<<1, N, 0, one>>>(pinned, 1);
    cudaLaunchHostFunc(
        one, [](void *) { pinned[0] *= 10; }, NULL);
    add<<<1, N, 0, one>>>(pinned, 2);
    cudaStreamSynchronize(one);
    EXPECT(pinned[0] == 12 && pinned[1] == 3);
}

SCENARIO(host_function_waits_for_its_caller)
{
    static std::mutex gate;
    std::vector<int> v(N, 5);

    gate.lock();
    cudaLaunchHostFunc(
        one, [](void *) { std::lock_guard<std::mutex> passed(gate); }, NULL);
    cudaMemcpyAsync(device, v.data(), BYTES, H2D, one);
    v.assign(N, 0);
    EXPECT(cudaStreamQuery(one) == cudaErrorNotReady);
    gate.unlock();
    cudaMemcpy(v.data(), device, BYTES, D2H);
    EXPECT(v[0] == 5);
}

SCENARIO(callback_wakes_the_host)
{
    static sem_t done;

    sem_init(&done, 0, 0);
    fill<<<1, N, 0, one>>>(pinned, 1);
    cudaStreamAddCallback(
        one, [](cudaStream_t, cudaError_t, void *) { sem_post(&done); }, NULL, 0);
    sem_wait(&done);
    EXPECT(pinned[0] == 1);
}

// One thread's work is handed to another, by the given means.
template <class Post, class Wait> static void hand_over(Post post, Wait wait)
{
    std::thread producer([&] {
        fill<<<1, N, 0, one>>>(pinned, 1);
        cudaStreamSynchronize(one);
        post();
    });
    wait();
    pinned[0]++;
    add<<<1, N, 0, two>>>(pinned, 1);
    cudaStreamSynchronize(two);
    EXPECT(pinned[0] == 3);
    producer.join();
}

SCENARIO(threads_ordered_by_a_condition)
{
    std::mutex mutex;
    std::condition_variable changed;
    bool ready = false;

    hand_over([&] { std::lock_guard<std::mutex>{mutex}, ready = true, changed.notify_one(); },
              [&] {
                  std::unique_lock<std::mutex> lock(mutex);
                  changed.wait(lock, [&] { return ready; });
              });
}

SCENARIO(threads_ordered_by_a_barrier)
{
    pthread_barrier_t barrier;
    auto meet = [&] { pthread_barrier_wait(&barrier); };

    pthread_barrier_init(&barrier, NULL, 2);
    hand_over(meet, meet);
}

SCENARIO(threads_ordered_by_a_future)
{
    std::promise<void> promise;

    hand_over([&] { promise.set_value(); }, [&] { promise.get_future().wait(); });
}

SCENARIO(threads_ordered_by_spinning)
{
    std::atomic<bool> ready{false};

    hand_over([&] { ready = true; },
              [&] {
                  while (!ready)
                      continue;
              });
}

SCENARIO(threads_ordered_by_openmp)
{
    for (int round = 0; round < 3; round++) {
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < 2; i++) {
            cudaSetDevice(i);
            add<<<1, N / 2>>>(pinned + (i + round) % 2 * N / 2, 1);
            cudaDeviceSynchronize();
        }
        EXPECT(pinned[0] == round + 1 && pinned[N - 1] == round + 1);
    }
}

SCENARIO(peer_copy_orders_both_devices)
{
    int *other;

    fill<<<1, N, 0, one>>>(device, 1);
    cudaSetDevice(1);
    cudaMalloc(&other, BYTES);
    cudaMemcpyPeer(other, 1, device, 0, BYTES);
    add<<<1, N>>>(other, 1);
    cudaMemcpy(pinned, other, BYTES, D2H);
    EXPECT(pinned[0] == 2);
    cudaFree(other);
}
