/* Times the answers as the grader does: on a card by the host's clock, or on the simulated GPU by
 * its modelled one. It times one answer, one set, or with no argument all; `--list` names them. */
#include "answer.h"
#include "driver/sim_hooks.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>
#include <filesystem>
#include <random>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

extern "C" void call_evict_cache(void); /* the grader's own */

namespace
{
enum Place { DEVICE, PAGEABLE, PINNED };
enum Shape { SUM, PRODUCT, DOT_PRODUCT };

struct TaskInfo {
    const char *name;
    Shape shape;
    Place place;
    size_t n;
};

const TaskInfo TASKS[] = {
    {"vector_add", SUM, DEVICE, 1 << 26},
    {"matmul", PRODUCT, DEVICE, 2048},
    {"dot", DOT_PRODUCT, DEVICE, 33 << 20},
    {"dot_copy", DOT_PRODUCT, PAGEABLE, 33 << 20},
    {"dot_mapped", DOT_PRODUCT, PINNED, 33 << 20},
    {"streamed", SUM, PINNED, 1 << 26},
    {"sgemm", PRODUCT, DEVICE, 4096},
};
const size_t MOST_FLOATS = 1 << 26, MOST_BYTES = MOST_FLOATS * sizeof(float);

struct Answer {
    std::string set, name;
    const TaskInfo *task;
    Solver solver;
};

/* a, b and c in each place, made once and used by every answer. */
struct Buffers {
    float *at[3][3];
    float *partial;
};

std::vector<Answer> &answers()
{
    static std::vector<Answer> all;
    return all;
}

void require(bool holds, const std::string &what)
{
    if (!holds) {
        fprintf(stderr, "%s: %s\n", what.c_str(), cudaGetErrorString(cudaGetLastError()));
        exit(1);
    }
}

Buffers allocate()
{
    Buffers buffers;
    for (int i = 0; i < 3; i++) {
        cudaMalloc((void **)&buffers.at[DEVICE][i], MOST_BYTES);
        cudaHostAlloc((void **)&buffers.at[PINNED][i], MOST_BYTES,
                      cudaHostAllocMapped | cudaHostAllocPortable);
        buffers.at[PAGEABLE][i] = static_cast<float *>(aligned_alloc(getpagesize(), MOST_BYTES));
    }
    cudaMalloc((void **)&buffers.partial, 4096 * sizeof(float));
    require(cudaPeekAtLastError() == cudaSuccess, "allocating");
    return buffers;
}

void release(const Buffers &buffers)
{
    for (int i = 0; i < 3; i++) {
        cudaFree(buffers.at[DEVICE][i]);
        cudaFreeHost(buffers.at[PINNED][i]);
        free(buffers.at[PAGEABLE][i]);
    }
    cudaFree(buffers.partial);
}

/* Small signed integers, whose sums are exact in any order. */
void fill(const Buffers &buffers)
{
    std::minstd_rand random;
    for (int i = 0; i < 2; i++) {
        float *values = buffers.at[PAGEABLE][i];
        std::generate_n(values, MOST_FLOATS, [&] { return float(int(random() % 5) - 2); });
        for (Place place : {DEVICE, PINNED})
            cudaMemcpy(buffers.at[place][i], values, MOST_BYTES, cudaMemcpyDefault);
    }
}

double dot(const float *a, const float *b, size_t n, size_t b_stride)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i * b_stride];
    return sum;
}

size_t output_floats(const TaskInfo &task)
{
    return task.shape == SUM ? task.n : task.shape == PRODUCT ? task.n * task.n : 1;
}

/* Checks a spread of the output's elements, the last among them. */
bool is_right(const TaskInfo &task, const Buffers &buffers)
{
    const float *a = buffers.at[PAGEABLE][0], *b = buffers.at[PAGEABLE][1];
    const float *c = buffers.at[task.place][2];
    size_t n = task.n;

    for (long i = output_floats(task) - 1; i >= 0; i -= 100003) {
        float got = 0;
        cudaMemcpy(&got, c + i, sizeof got, cudaMemcpyDefault);
        double want = task.shape == SUM       ? a[i] + b[i]
                      : task.shape == PRODUCT ? dot(a + i / n * n, b + i % n, n, n)
                                              : dot(a, b, n, 1);
        if (got != want)
            return false;
    }
    return true;
}

void call(const Answer &answer, const Buffers &buffers)
{
    float *const *at = buffers.at[answer.task->place];
    answer.solver(at[0], at[1], at[2], answer.task->n, buffers.partial);
    require(cudaDeviceSynchronize() == cudaSuccess && cudaPeekAtLastError() == cudaSuccess,
            answer.name);
}

/* The grader's inputs are new in every call, and the model sees the host read them by that. */
void forget_pages(float *input)
{
    madvise(input, MOST_BYTES, MADV_DONTNEED);
}

double modelled_ms(const Answer &answer, const Buffers &buffers)
{
    double ms = 0;

    for (int i = 0; i < 3; i++)
        cudalabSimLabel(buffers.at[answer.task->place][i], MOST_BYTES, "buffer", false);
    for (int round = 0; round < 2; round++) { /* The first warms up. */
        for (int i = 0; i < 2 && answer.task->place != DEVICE; i++)
            forget_pages(buffers.at[answer.task->place][i]);
        cudalabSimBegin();
        double start = cudalabSimNow();
        call(answer, buffers);
        cudalabSimEnd();
        ms = cudalabSimNow() - start;
    }
    return ms;
}

/* The median of up to 9 calls with L2 evicted; slow answers get fewer. Negative when wrong. */
double measured_ms(const Answer &answer, const Buffers &buffers)
{
    const TaskInfo &task = *answer.task;
    std::vector<double> times;

    if (task.place == DEVICE)
        cudaMemset(buffers.at[DEVICE][2], 0x7f, MOST_BYTES);
    else
        std::fill_n(buffers.at[task.place][2], output_floats(task), 1e30f);
    for (double total = 0; times.size() < 9 && total < 400; total += times.back()) {
        call_evict_cache();
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        call(answer, buffers);
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                .count());
    }
    std::sort(times.begin(), times.end());
    return is_right(task, buffers) ? times[(times.size() - 1) / 2] : -1;
}
} // namespace

int answer_add(const char *file, Task task, const char *name, Solver solver)
{
    std::string set = std::filesystem::path(file).parent_path().filename();
    answers().push_back({set, std::string(TASKS[task].name) + "/" + name, &TASKS[task], solver});
    return 0;
}

int main(int argc, char **argv)
{
    std::string only = argc > 1 ? argv[1] : "";
    int wrong = 0;

    if (only == "--list") {
        for (const Answer &answer : answers())
            puts(answer.name.c_str());
        return 0;
    }
    Buffers buffers = allocate();
    if (!cudalabSimNow)
        fill(buffers);
    for (const Answer &answer : answers()) {
        if (!only.empty() && only != answer.name && only != answer.set)
            continue;
        double ms = cudalabSimNow ? modelled_ms(answer, buffers) : measured_ms(answer, buffers);
        printf("%s\t%s\t%.5g\n", answer.set.c_str(), answer.name.c_str(), ms);
        fflush(stdout);
        wrong += ms < 0;
    }
    release(buffers);
    return wrong > 0;
}
