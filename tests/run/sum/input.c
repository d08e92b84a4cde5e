#include "include/sum.h"

#include <stdio.h>
#include <stdlib.h>

int read_numbers(int *numbers)
{
    char word[16];
    int new = 0; /* not C++ */

    while (new < MOST && scanf("%15s", word) == 1)
        numbers[new ++] = (int)strtol(word, NULL, 10);
    return new;
}
