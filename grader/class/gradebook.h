/* The instructor's own export from Canvas or Moodle: who is enrolled, and where the scores go. */
#pragma once

#include "class/class.h"
#include "class/table.h"

/* One student's row. */
typedef struct {
    guint row;
    char *name;
    char *id;           /* as in the system's download of submissions, or "" */
    GPtrArray *aliases; /* folded: the name either way round, login, e-mail address and so on */
    char *group;        /* folded; "" when there is none */
    Late late;
    bool is_draft;
    Student *student; /* whose score goes here; set by gradebook_match */
} Enrolment;

typedef struct {
    Table *table;
    System system;
    bool may_have_groups;
    int column;      /* the lab's */
    double possible; /* what that column is marked out of; 0 when the file does not say */
    GPtrArray *enrolments;
} Gradebook;

/* `column` is the heading of the lab's column, or NULL to find it. */
Gradebook *gradebook_read(const char *path, const char *column, const Lab *lab, GError **error);
void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

/* Pairs rows with students, and adds a student for each row that is left over. */
void gradebook_match(Gradebook *book, Class *class);

/* Puts the scores in, and writes it to the output folder. */
bool gradebook_fill(Gradebook *book, Class *class, GError **error);
