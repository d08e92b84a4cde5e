/* Checks that the host keeps off pinned and managed bytes until it has waited for the work that
 * uses them. Their pages are protected meanwhile, so that the host's access faults. */
#pragma once

#include "sim/host/host.h"

typedef struct Watch Watch;

Watch *watch_new(const Host *host);

/* From when the work has run until some thread has waited for it. */
void watch_add(Watch *watch, const Effect *effect);
void watch_remove(Watch *watch, const Effect *effect);

/* Before the allocation is released. */
void watch_forget(Watch *watch, const Allocation *allocation);

/* Whether anything is protected. Any thread may ask at any time. */
bool watch_is_active(const Watch *watch);

/* The host is about to use the range: reports any work that it has not waited for. */
void watch_check(Watch *watch, uint64_t address, size_t size, bool write);

/* A function is returning: reports work that is still writing a labelled buffer of the host's. */
void watch_check_return(Watch *watch);

/* The allocation whose protection may have caused a fault at the address, or NULL. */
const Allocation *watch_owner(const Watch *watch, uint64_t address);

/* Lets a faulting instruction use the page. True when watch_close_page should follow as soon as
 * it has; false when the page has been given up, after too many harmless faults. */
bool watch_open_page(Watch *watch, const Allocation *allocation, uint64_t address, bool can_close);
void watch_close_page(Watch *watch, uint64_t address);

/* Lifts the protection from a whole allocation for the simulator's own use, until it resumes. */
void watch_suspend(Watch *watch, const Allocation *allocation);
void watch_resume(Watch *watch);

/* Lifts it while a system call runs, which would fail and not fault: +1 before, and -1 after. */
void watch_hold(Watch *watch, const Allocation *allocation, int change);
