#include "sim/model/pattern.h"

#include "sim/exec/vector.h"
#include "sim/model/card.h"

enum { ENTRY_BITS = 9, TAGS_A_CYCLE = 4 };

typedef struct {
    uint64_t shape; /* the lanes, the size, the space and the place in a line; 0 when unused */
    uint32_t offsets[WARP_SIZE]; /* from the first lane's address */
    Pattern pattern;
} Entry;

struct Patterns {
    Entry entries[1 << ENTRY_BITS];
};

Patterns *patterns_new(void)
{
    return g_new0(Patterns, 1);
}

void patterns_free(Patterns *patterns)
{
    g_free(patterns);
}

/* The lanes that are the first to touch their piece of memory, cut into pieces of this size. */
static uint32_t first_in_piece(const uint64_t *addresses, uint32_t lanes, uint32_t piece)
{
    uint32_t firsts = 0;
    int shift = __builtin_ctz(piece);

    FOR_EACH_LANE (lane, lanes) {
        bool seen = false;
        FOR_EACH_LANE (other, firsts)
            seen |= (addresses[lane] ^ addresses[other]) >> shift == 0;
        firsts |= (uint32_t)!seen << lane;
    }
    return firsts;
}

/* Whether every lane has the same address as lane ^ partner. */
static bool is_paired(const Access *access, uint32_t partner)
{
    FOR_EACH_LANE (lane, access->lanes)
        if (access->lanes >> (lane ^ partner) & 1 &&
            access->addresses[lane] != access->addresses[lane ^ partner])
            return false;
    return true;
}

/* A bank gives one word a pass, to however many lanes want it. */
static unsigned bank_passes(const uint64_t *addresses, uint32_t lanes, uint32_t size)
{
    uint32_t piece = MAX(size, BANK_BYTES);
    unsigned wanted[BANKS] = {0}, most = 0;

    FOR_EACH_LANE (lane, first_in_piece(addresses, lanes, piece)) {
        unsigned count = ++wanted[addresses[lane] % LINE_BYTES / piece];
        most = MAX(most, count);
    }
    return most;
}

/* Wide accesses are served half or a quarter of the warp at a time. Shared memory serves twice as
 * many lanes when they read in pairs; L1 also looks up only so many lines a cycle. */
static void count_wavefronts(Pattern *pattern, const Access *access, uint32_t size)
{
    uint32_t group = LINE_BYTES / MAX(size, BANK_BYTES);
    bool shared = access->space == SPACE_SHARED;

    if (shared && group < WARP_SIZE && (is_paired(access, 1) || is_paired(access, 2)))
        group *= 2;
    for (uint32_t start = 0; start < WARP_SIZE; start += group) {
        uint32_t lanes = access->lanes & (uint32_t)(((1ULL << group) - 1) << start);
        unsigned passes = bank_passes(access->addresses, lanes, size);
        unsigned lines =
            shared ? 0 : __builtin_popcount(first_in_piece(access->addresses, lanes, LINE_BYTES));

        pattern->wavefronts += MAX(passes, (lines + TAGS_A_CYCLE - 1) / TAGS_A_CYCLE);
        pattern->ideal_wavefronts += lanes != 0;
    }
}

static void list_lines(Pattern *pattern, const Access *access, uint32_t size)
{
    const uint64_t *addresses = access->addresses;
    uint64_t first = access_first_address(access) / LINE_BYTES;

    FOR_EACH_LANE (leader, first_in_piece(addresses, access->lanes, LINE_BYTES)) {
        uint64_t line = addresses[leader] / LINE_BYTES;
        uint8_t mask = 0;

        FOR_EACH_LANE (lane, access->lanes)
            if (addresses[lane] / LINE_BYTES == line)
                mask |= 1 << addresses[lane] % LINE_BYTES / SECTOR_BYTES;
        pattern->lines[pattern->line_count] = (int32_t)(line - first);
        pattern->sector_masks[pattern->line_count++] = mask;
        pattern->sectors += __builtin_popcount(mask);
    }
    pattern->ideal_sectors = (pattern->distinct * size + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

static void measure_spread(Pattern *pattern, const Access *access)
{
    uint64_t first = access_first_address(access), previous = first;
    int votes = 0;

    FOR_EACH_LANE (lane, access->lanes) {
        uint64_t address = access->addresses[lane];
        int64_t gap = (int64_t)(address - previous);
        uint8_t pile = 0;

        FOR_EACH_LANE (other, access->lanes)
            pile += access->addresses[other] == address;
        pattern->pile = MAX(pattern->pile, pile);
        pattern->lowest = MIN(pattern->lowest, (int64_t)(address - first));
        pattern->highest = MAX(pattern->highest, (int64_t)(address - first));
        /* A majority vote, among the neighbours that differ. */
        if (gap != 0 && votes == 0)
            pattern->gap = gap;
        if (gap != 0)
            votes += gap == pattern->gap ? 1 : -1;
        previous = address;
    }
}

static void analyse(Pattern *pattern, const Access *access, uint32_t size)
{
    *pattern = (Pattern){
        .lanes = __builtin_popcount(access->lanes),
        .distinct = __builtin_popcount(first_in_piece(access->addresses, access->lanes, 1)),
    };
    measure_spread(pattern, access);
    count_wavefronts(pattern, access, size);
    if (access->space == SPACE_GLOBAL)
        list_lines(pattern, access, size);
}

/* From the first lane's address; 0 for a lane that takes no part. */
static ALWAYS_INLINE uint32_t lane_offset(const Access *access, unsigned lane, uint64_t first)
{
    return (uint32_t)(access->addresses[lane] - first) & lane_mask(access->lanes, lane);
}

VECTORISED static bool has_offsets(const Entry *entry, const Access *access, uint64_t first)
{
    uint32_t different = 0;

    EVERY_LANE (l)
        different |= entry->offsets[l] ^ lane_offset(access, l, first);
    return !different;
}

static Entry *entry_for(Patterns *patterns, uint64_t key)
{
    return &patterns->entries[key * 0x9e3779b97f4a7c15 >> (64 - ENTRY_BITS)];
}

const Pattern *pattern_of(Patterns *patterns, const Access *access, uint32_t size)
{
    uint64_t first = access_first_address(access);
    /* Sliding a shared access along only renames its banks, unless it is of parts of words. */
    uint64_t place = access->space == SPACE_GLOBAL ? first % LINE_BYTES : first % BANK_BYTES;
    uint64_t shape = access->lanes | (uint64_t)size << 32 | (uint64_t)access->space << 40 |
                     place << 48 | (uint64_t)(access->contiguous ? access->size : 0) << 56;
    Entry *entry = entry_for(patterns, shape);

    if (access->contiguous) {
        if (entry->shape == shape)
            return &entry->pattern;
    } else {
        entry = entry_for(patterns, shape + lane_offset(access, 1, first) * 0x10001ULL +
                                        lane_offset(access, WARP_SIZE - 1, first) * 0x301ULL);
        if (entry->shape == shape && has_offsets(entry, access, first))
            return &entry->pattern;
        EVERY_LANE (l)
            entry->offsets[l] = lane_offset(access, l, first);
    }
    entry->shape = shape;
    analyse(&entry->pattern, access, size);
    return &entry->pattern;
}
