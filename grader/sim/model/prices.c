#include "sim/model/prices.h"

#include "sim/model/card.h"

/* A fixed cost, then a rate. */
typedef struct {
    double microseconds, gbs;
} Price;

/* Measured by bench/model/host.cu, on the host of an H100. */
static const Price CALLS[CALL_KINDS] = {
    [CALL_OTHER] = {0.1, 0},        [CALL_LAUNCH] = {3.1, 0},      [CALL_ENQUEUE] = {2.5, 0},
    [CALL_SYNC] = {4, 0},           [CALL_MALLOC] = {100, 1000},   [CALL_FREE] = {100, 1000},
    [CALL_PIN] = {500, 3.1},        [CALL_UNPIN] = {300, 8},       [CALL_REGISTER] = {300, 10},
    [CALL_UNREGISTER] = {200, 20},  [CALL_PROPERTIES] = {1000, 0}, [CALL_STREAM_CREATE] = {5, 0},
    [CALL_EVENT_CREATE] = {0.5, 0}, [CALL_CONTEXT] = {301000, 0},  [CALL_THREAD] = {50, 0},
};
static const double COPY_START_US = 2.5, SET_START_US = 2;
static const double STAGING_GBS = 8.2; /* one core, between pageable and pinned memory */

static double milliseconds(Price price, size_t bytes)
{
    return price.microseconds / 1e3 + (price.gbs > 0 ? (double)bytes / price.gbs / 1e6 : 0);
}

static double copy_gbs(const DeviceProfile *profile, TransferKind kind, bool pageable)
{
    if (kind == TRANSFER_DEVICE)
        return card_memory_gbs(profile) / 2; /* every byte is read, then written */
    if (kind == TRANSFER_HOST)
        return STAGING_GBS;
    if (pageable && kind != TRANSFER_PEER && profile->link_gbs > STAGING_GBS)
        return STAGING_GBS;
    return profile->link_gbs;
}

double price_copy(const DeviceProfile *profile, TransferKind kind, size_t bytes, bool pageable)
{
    return milliseconds((Price){COPY_START_US, copy_gbs(profile, kind, pageable)}, bytes);
}

double price_set(const DeviceProfile *profile, size_t bytes)
{
    return milliseconds((Price){SET_START_US, card_memory_gbs(profile)}, bytes);
}

double price_call(CallKind kind, size_t bytes)
{
    return milliseconds(CALLS[kind], bytes);
}
