/* Catches the host's faults: those that the watch on pinned memory causes, and real crashes. */
#pragma once

void signals_install(void);
