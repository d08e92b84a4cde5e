/* A course folder: course.ini, and each lab's lab.ini, read and checked. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { PART_OUTPUT, PART_SAFETY, PART_METHOD, PART_SPEED, PART_COUNT } Part;

extern const char *const part_names[PART_COUNT];

/* A [case NAME], [rule NAME] or other section of a manifest. */
typedef struct {
    char *name;
    int line;
    GHashTable *values; /* key to text */
} Section;

typedef struct {
    char *id;     /* "lab05" */
    char *folder; /* absolute */
    char *title;  /* "Dot product" */
    char *source; /* "dot.cu" */
    bool graded;  /* false for a whole program, which has a main and no points */
    int points[PART_COUNT];
    GPtrArray *cases, *rules;                           /* of Section, in the manifest's order */
    Section *lab, *limits, *speed, *hints, *experiment; /* empty when absent, never NULL */
} Lab;

typedef enum { SPEED_ANY, SPEED_MODELLED, SPEED_MEASURED, SPEED_NONE } SpeedPolicy;

typedef struct {
    char *root; /* absolute */
    char *title, *term;
    SpeedPolicy speed;
    GPtrArray *lab_ids; /* every folder in labs/, sorted */
    char **open;        /* NULL when all are open */
    Section *due;
} Course;

/* Reads the course in `folder` or the nearest folder above it; NULL means the current one. */
Course *course_open(const char *folder, GError **error);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

bool course_lab_is_open(const Course *course, const char *id);

/* NULL when the lab has no due date. */
GDateTime *course_due(const Course *course, const char *id);

/* An unknown id lists the labs; a fault in the manifest gives its file and line. */
Lab *lab_load(const Course *course, const char *id, GError **error);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* The student's file; the reference's source; and the reference as an object file, which a
 * released course has in place of its source. Free with g_free. */
char *lab_answer_path(const Lab *lab);
char *lab_solution_path(const Course *course, const Lab *lab);
char *lab_compiled_reference_path(const Lab *lab);

const char *section_text(const Section *section, const char *key, const char *otherwise);
double section_number(const Section *section, const char *key, double otherwise);
