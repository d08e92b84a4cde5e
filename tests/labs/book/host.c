/* book.h's threads and random blocks, in plain C. */
#include "book.h"

#include <unistd.h>

int same_as_rand(void);
int threads_ran(void);

/* NOLINTBEGIN(cert-msc30-c, cert-msc32-c, cert-msc50-cpp, cert-msc51-cpp) */
int same_as_rand(void)
{
    srand(7);

    unsigned char *bytes = big_random_block(3);
    int *ints = big_random_block_int(2), same = 0;

    srand(7);
    for (int i = 0; i < 3; i++)
        same += bytes[i] == (unsigned char)rand();
    for (int i = 0; i < 2; i++)
        same += ints[i] == rand();
    free(bytes);
    free(ints);
    return same;
}
/* NOLINTEND(cert-msc30-c, cert-msc32-c, cert-msc50-cpp, cert-msc51-cpp) */

static void *mark(void *flag)
{
    *(int *)flag = 1;
    return NULL;
}

static void *mark_after_a_signal(void *flag)
{
    pause();
    return mark(flag);
}

/* Three of the four threads leave their mark. The last is destroyed first. */
int threads_ran(void)
{
    int flags[4] = {0};
    CUTThread threads[4];

    for (int i = 0; i < 4; i++)
        threads[i] = start_thread(i < 3 ? mark : mark_after_a_signal, &flags[i]);
    wait_for_threads(threads, 3);
    destroy_thread(threads[3]);
    end_thread(threads[3]);
    return flags[0] + flags[1] + flags[2] + flags[3];
}
