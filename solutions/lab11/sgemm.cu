/* Lab 11: from the naive kernel to cuBLAS's speed in plain fp32, one idea a step.
 *
 *   1  a thread for each cell            5  copies that run during the arithmetic
 *   2  tiles in shared memory            6  more cells a thread
 *   3  a square of cells a thread        7  reading ahead into registers
 *   4  four floats at a time
 *
 * Every step is right for any shape. STEP picks the one that answers the lab, and `make bench`
 * times them all. */
#include "book.h"
#include "lab.h"

#include <cuda_pipeline_primitives.h>

#define STEP 7

/* C (m x n) = A (m x k) B (k x n). */
struct Product {
    const float *a, *b;
    float *c;
    int m, k, n;
};

struct Place {
    int row, col;
};

/* A block computes one tile of C. The grid has one dimension, since a second holds only 65535. */
__device__ inline Place tile_corner(const Product &p, int rows, int cols)
{
    unsigned across = (p.n - 1) / cols + 1;

    return {(int)(blockIdx.x / across) * rows, (int)(blockIdx.x % across) * cols};
}

inline unsigned tile_count(const Product &p, int rows, int cols)
{
    return book_ceil_div(p.m, rows) * book_ceil_div(p.n, cols);
}

/* Zeros stand in for what lies over an edge, so that no inner loop needs a guard. */
__device__ inline float a_or_zero(const Product &p, int row, int i)
{
    return row < p.m && i < p.k ? p.a[(size_t)row * p.k + i] : 0;
}

__device__ inline float b_or_zero(const Product &p, int i, int col)
{
    return i < p.k && col < p.n ? p.b[(size_t)i * p.n + col] : 0;
}

__device__ inline void store_cell(const Product &p, int row, int col, float sum)
{
    if (row < p.m && col < p.n)
        p.c[(size_t)row * p.n + col] = sum;
}

/* Step 1: lab 3's kernel. Each multiply-add waits for two loads from global memory. */
template <int ROWS, int COLS> __global__ void sgemm_1_naive(Product p)
{
    Place tile = tile_corner(p, ROWS, COLS);
    int row = tile.row + threadIdx.y, col = tile.col + threadIdx.x;
    float sum = 0;

    if (row >= p.m || col >= p.n)
        return;
    for (int i = 0; i < p.k; i++)
        sum += p.a[(size_t)row * p.k + i] * p.b[(size_t)i * p.n + col];
    store_cell(p, row, col, sum);
}

/* Step 2: lab 4's kernel. Global loads fall SIDE times, but each multiply-add still needs two
 * floats from shared memory, which hands out 32 a cycle to an SM that could use 256. */
template <int SIDE> __global__ void sgemm_2_shared_tiles(Product p)
{
    __shared__ float a[SIDE][SIDE], b[SIDE][SIDE];
    Place tile = tile_corner(p, SIDE, SIDE);
    int x = threadIdx.x, y = threadIdx.y;
    float sum = 0;

    for (int k0 = 0; k0 < p.k; k0 += SIDE) {
        a[y][x] = a_or_zero(p, tile.row + y, k0 + x);
        b[y][x] = b_or_zero(p, k0 + y, tile.col + x);
        __syncthreads(); /* Other threads fill what this one reads. */
        for (int i = 0; i < SIDE; i++)
            sum += a[y][i] * b[i][x];
        __syncthreads(); /* Slower threads still read what this one overwrites next. */
    }
    store_cell(p, tile.row + y, tile.col + x, sum);
}

/* Step 3: tile again, in registers. A thread keeps CELLS x CELLS sums, so with 8, 16 floats from
 * shared memory feed 64 multiply-adds. Its cells lie SIDE apart, so that neighbouring threads
 * still read neighbouring floats. */
template <int SIDE, int CELLS>
__global__ void __launch_bounds__(SIDE *SIDE, 2) sgemm_3_register_tiles(Product p)
{
    __shared__ float a[CELLS * SIDE][SIDE], b[SIDE][CELLS * SIDE];
    Place tile = tile_corner(p, CELLS * SIDE, CELLS * SIDE);
    int x = threadIdx.x, y = threadIdx.y;
    float sums[CELLS][CELLS] = {};

    for (int k0 = 0; k0 < p.k; k0 += SIDE) {
        for (int part = 0; part < CELLS * SIDE; part += SIDE) {
            a[part + y][x] = a_or_zero(p, tile.row + part + y, k0 + x);
            b[y][part + x] = b_or_zero(p, k0 + y, tile.col + part + x);
        }
        __syncthreads(); /* The same two barriers as in step 2. */
        for (int i = 0; i < SIDE; i++)
            for (int r = 0; r < CELLS; r++)
                for (int c = 0; c < CELLS; c++)
                    sums[r][c] += a[r * SIDE + y][i] * b[i][c * SIDE + x];
        __syncthreads();
    }
    for (int r = 0; r < CELLS; r++)
        for (int c = 0; c < CELLS; c++)
            store_cell(p, tile.row + r * SIDE + y, tile.col + c * SIDE + x, sums[r][c]);
}

/* ---- The parts that steps 4 to 7 are built from. Their loops are all unrolled: an array stays
 * in registers only while every index into it is a constant. ---- */

/* How well the matrices suit the tiles. Each fit gets its own copy of a kernel, so that none pays
 * for a guard that it does not need. */
enum Fit {
    WHOLE_TILES,   /* nothing hangs over an edge */
    WHOLE_FLOAT4S, /* n divides by 4, so the rows of B and C are aligned for float4 */
    RAGGED
};

/* A block's tile of C, and how much of k it takes in at once. */
constexpr int TILE_ROWS = 128, TILE_COLS = 128, DEPTH = 16;

/* A warp's threads stand in 4 rows of 8, and a thread has 8 rows of cells. */
constexpr int LANE_ROWS = 4, LANE_COLS = 32 / LANE_ROWS, CELL_ROWS = 8;

/* How many threads a block needs when each has `cell_cols` columns of cells. */
__host__ __device__ constexpr int threads_for(int cell_cols)
{
    return TILE_ROWS / CELL_ROWS * TILE_COLS / cell_cols;
}

/* A's tile is transposed, so that a thread's rows are neighbours and can be read as float4. The
 * 4 spare floats put the 8 x 4 floats that a warp copies into it in 32 different banks. */
struct __align__(16) Tiles
{
    float a[DEPTH][TILE_ROWS + 4];
    float b[DEPTH][TILE_COLS];
};

/* One thread's share of copying the tiles of A and B, a pair at a time along k. A pair is copied
 * in PIECES parts, in order. The pointers walk on after each, which costs less than working out
 * every address afresh. */
template <Fit FIT, int THREADS, bool ASYNC> struct Copier {
    /* Threads to a row of each tile; rows of each tile in a piece; and the count of pieces. */
    static constexpr int A_ACROSS = 8, B_ACROSS = TILE_COLS / 4;
    static constexpr int A_ROWS = THREADS / A_ACROSS, B_ROWS = THREADS / B_ACROSS;
    static constexpr int A_PIECES = TILE_ROWS / A_ROWS, PIECES = A_PIECES + DEPTH / B_ROWS;

    const int k, n;
    const Place in_a, in_b; /* of this thread's first float, within each tile */
    const float *a, *b;
    int rows_left, cols_left, terms_left;

    __device__ Copier(const Product &p, Place tile, int thread)
        : k(p.k),
          n(p.n), in_a{thread / A_ACROSS, thread % A_ACROSS}, in_b{thread / B_ACROSS,
                                                                   thread % B_ACROSS *
                                                                       (FIT == RAGGED ? 1 : 4)},
          a(p.a + (size_t)(tile.row + in_a.row) * k + in_a.col),
          b(p.b + (size_t)in_b.row * n + tile.col + in_b.col), rows_left(p.m - tile.row - in_a.row),
          cols_left(n - tile.col - in_b.col), terms_left(k)
    {
    }

    /* Copies a float or a float4, or stores zeros if it lies outside its matrix. */
    template <typename Unit> __device__ static void copy(float *to, const float *from, bool inside)
    {
        if (FIT != WHOLE_TILES && !inside)
            *(Unit *)to = Unit{};
        else if (ASYNC)
            __pipeline_memcpy_async(to, from, sizeof(Unit));
        else
            *(Unit *)to = *(const Unit *)from;
    }

    __device__ void copy_a(Tiles &to, int row)
    {
#pragma unroll
        for (int i = 0; i < DEPTH; i += A_ACROSS)
            copy<float>(&to.a[in_a.col + i][in_a.row + row], a + i,
                        row < rows_left && in_a.col + i < terms_left);
        a += (size_t)A_ROWS * k;
    }

    __device__ void copy_b(Tiles &to, int i)
    {
        float *first = &to.b[in_b.row + i][in_b.col];
        bool in_k = in_b.row + i < terms_left;

        if (FIT == RAGGED) {
#pragma unroll
            for (int col = 0; col < TILE_COLS; col += B_ACROSS)
                copy<float>(first + col, b + col, in_k && col < cols_left);
        } else {
            copy<float4>(first, b, in_k && cols_left > 0);
        }
        b += (size_t)B_ROWS * n;
    }

    __device__ void copy_pieces(Tiles &to, int first = 0, int end = PIECES)
    {
#pragma unroll
        for (int piece = first; piece < end; piece++)
            if (piece < A_PIECES)
                copy_a(to, piece * A_ROWS);
            else
                copy_b(to, (piece - A_PIECES) * B_ROWS);
        if (end == PIECES) {
            a += DEPTH - (ptrdiff_t)TILE_ROWS * k; /* Back to the top, and on along k. */
            terms_left -= DEPTH;
        }
    }
};

/* A thread's cells of C. They come in 4 x 4 squares, interleaved with the other lanes' squares,
 * so that a warp reads one unbroken run of a tile. */
template <int CELL_COLS> struct Cells {
    /* What one term of every cell's sum is made from. */
    struct __align__(16) Factors
    {
        float a[CELL_ROWS], b[CELL_COLS];
    };

    Place first; /* within the tile */
    float sums[CELL_ROWS][CELL_COLS] = {};

    __device__ Cells()
    {
        constexpr int WARPS_ACROSS = TILE_COLS / (LANE_COLS * CELL_COLS);
        int warp = threadIdx.x / 32, lane = threadIdx.x % 32;

        first.row = warp / WARPS_ACROSS * LANE_ROWS * CELL_ROWS + lane / LANE_COLS * 4;
        first.col = warp % WARPS_ACROSS * LANE_COLS * CELL_COLS + lane % LANE_COLS * 4;
    }

    __device__ Factors read(const Tiles &tiles, int i) const
    {
        Factors f;

#pragma unroll
        for (int r = 0; r < CELL_ROWS; r += 4)
            *(float4 *)&f.a[r] = *(const float4 *)&tiles.a[i][first.row + r * LANE_ROWS];
#pragma unroll
        for (int c = 0; c < CELL_COLS; c += 4)
            *(float4 *)&f.b[c] = *(const float4 *)&tiles.b[i][first.col + c * LANE_COLS];
        return f;
    }

    /* Down one column and up the next: each multiply-add then shares a factor with the one before,
     * which the SM keeps at hand. Its register file can supply only two new operands a cycle. */
    __device__ void add(const Factors &f)
    {
#pragma unroll
        for (int c = 0; c < CELL_COLS; c++)
#pragma unroll
            for (int down = 0; down < CELL_ROWS; down++) {
                int r = c % 2 ? CELL_ROWS - 1 - down : down;

                sums[r][c] += f.a[r] * f.b[c];
            }
    }

    __device__ void add_tiles(const Tiles &tiles)
    {
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
            add(read(tiles, i));
    }

    template <Fit FIT> __device__ void store(const Product &p, Place tile) const
    {
#pragma unroll
        for (int r = 0; r < CELL_ROWS; r++)
#pragma unroll
            for (int c = 0; c < CELL_COLS; c += 4) {
                int row = tile.row + first.row + r / 4 * 4 * LANE_ROWS + r % 4;
                int col = tile.col + first.col + c * LANE_COLS;
                const float *s = &sums[r][c];

                /* A float4 is stored from four adjacent registers. Adding 0 copies the sums there,
                 * which leaves the compiler free to keep them where the inner loop runs best. */
                if (FIT == RAGGED)
                    for (int j = 0; j < 4; j++)
                        store_cell(p, row, col + j, s[j]);
                else if (FIT == WHOLE_TILES || (row < p.m && col < p.n))
                    *(float4 *)&p.c[(size_t)row * p.n + col] =
                        make_float4(s[0] + 0, s[1] + 0, s[2] + 0, s[3] + 0);
            }
    }
};

/* Step 4: move four floats at a time. An SM issues one instruction a cycle for each 32 cores, so
 * every load displaces a multiply-add. Here 4 loads feed 64 of them. */
template <Fit FIT> __global__ void __launch_bounds__(threads_for(8), 2) sgemm_4_float4(Product p)
{
    __shared__ Tiles tiles;
    Place tile = tile_corner(p, TILE_ROWS, TILE_COLS);
    Copier<FIT, threads_for(8), false> copier(p, tile, threadIdx.x);
    Cells<8> cells;

    for (int k0 = 0; k0 < p.k; k0 += DEPTH) {
        copier.copy_pieces(tiles);
        __syncthreads(); /* The same two barriers as in step 2. */
        cells.add_tiles(tiles);
        __syncthreads();
    }
    cells.template store<FIT>(p, tile);
}

/* Step 5: do not wait for global memory. While one pair of tiles is multiplied, the next is copied
 * into a second buffer, without passing through registers. (Before compute capability 8.0 the same
 * calls make ordinary copies.)
 *
 * Step 6 is this kernel with 16 columns of cells a thread: 6 loads feed 128 multiply-adds. */
template <Fit FIT, int CELL_COLS>
__global__ void __launch_bounds__(threads_for(CELL_COLS), 2) sgemm_5_async_copies(Product p)
{
    __shared__ Tiles tiles[2];
    Place tile = tile_corner(p, TILE_ROWS, TILE_COLS);
    Copier<FIT, threads_for(CELL_COLS), true> copier(p, tile, threadIdx.x);
    Cells<CELL_COLS> cells;

    copier.copy_pieces(tiles[0]);
    for (int k0 = 0, now = 0; k0 < p.k; k0 += DEPTH, now ^= 1) {
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads(); /* Everyone's copies have arrived, and no one reads the other buffer. */
        if (k0 + DEPTH < p.k)
            copier.copy_pieces(tiles[now ^ 1]);
        cells.add_tiles(tiles[now]);
    }
    cells.template store<FIT>(p, tile);
}

/* Step 7: do not wait for shared memory either. Step 6 leaves an SM too few warps to hide a stall,
 * so each term's factors are read during the term before, even across the barrier, and the copies
 * are dealt out among the terms. */
template <Fit FIT>
__global__ void __launch_bounds__(threads_for(16), 2) sgemm_7_read_ahead(Product p)
{
    __shared__ Tiles tiles[2];
    Place tile = tile_corner(p, TILE_ROWS, TILE_COLS);
    Copier<FIT, threads_for(16), true> copier(p, tile, threadIdx.x);
    Cells<16> cells;
    constexpr int BATCHES = 4, BATCH = copier.PIECES / BATCHES;

    copier.copy_pieces(tiles[0]);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads(); /* The first tiles have arrived. */

    Cells<16>::Factors next = cells.read(tiles[0], 0);
    for (int k0 = 0, now = 0; k0 < p.k; k0 += DEPTH) {
#pragma unroll
        for (int i = 0; i < DEPTH; i++) {
            Cells<16>::Factors factors = next;

            if (i == DEPTH - 1) {
                __pipeline_commit();
                __pipeline_wait_prior(0);
                __syncthreads(); /* As in step 5: this buffer's last factors are in registers. */
                now ^= 1;
            }
            next = cells.read(tiles[now], (i + 1) % DEPTH);
            if (i < BATCHES && k0 + DEPTH < p.k)
                copier.copy_pieces(tiles[now ^ 1], i * BATCH, (i + 1) * BATCH);
            cells.add(factors);
        }
    }
    cells.template store<FIT>(p, tile);
}

template <int step, Fit FIT> void launch_step(const Product &p)
{
    unsigned blocks = tile_count(p, TILE_ROWS, TILE_COLS);

    if constexpr (step == 1)
        sgemm_1_naive<8, 32><<<tile_count(p, 8, 32), dim3(32, 8)>>>(p);
    else if constexpr (step == 2)
        sgemm_2_shared_tiles<32><<<tile_count(p, 32, 32), dim3(32, 32)>>>(p);
    else if constexpr (step == 3)
        sgemm_3_register_tiles<16, 8><<<tile_count(p, 16 * 8, 16 * 8), dim3(16, 16)>>>(p);
    else if constexpr (step == 4)
        sgemm_4_float4<FIT><<<blocks, threads_for(8)>>>(p);
    else if constexpr (step == 5)
        sgemm_5_async_copies<FIT, 8><<<blocks, threads_for(8)>>>(p);
    else if constexpr (step == 6)
        sgemm_5_async_copies<FIT, 16><<<blocks, threads_for(16)>>>(p);
    else
        sgemm_7_read_ahead<FIT><<<blocks, threads_for(16)>>>(p);
    BOOK_CHECK_LAUNCH();
}

template <int step> void sgemm_step(const float *a, const float *b, float *c, int m, int k, int n)
{
    Product p = {a, b, c, m, k, n};

    if (m % TILE_ROWS == 0 && k % DEPTH == 0 && n % TILE_COLS == 0)
        launch_step<step, WHOLE_TILES>(p);
    else if (n % 4 == 0)
        launch_step<step, WHOLE_FLOAT4S>(p);
    else
        launch_step<step, RAGGED>(p);
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    sgemm_step<STEP>(a, b, c, m, k, n);
}
