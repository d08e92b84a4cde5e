// The main of test_mistakes.sh's one program: it runs the main that its argument names.
#pragma once

#include <cstring>

struct Entry {
    const char *name;
    int (*run)();
    const Entry *next;
    static inline const Entry *first;

    Entry(const char *name, int (*run)()) : name(name), run(run), next(first) { first = this; }
};

int main(int, char **argv) {
    for (const Entry *entry = Entry::first; entry; entry = entry->next)
        if (strcmp(entry->name, argv[1]) == 0) return entry->run();
    return 2;
}
