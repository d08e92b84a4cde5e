/* One line on a terminal that says what is being done. In a pipe there is none. */
#pragma once

void ticker_show(const char *subject, const char *doing);
void ticker_clear(void);
