/* Where cudalab's own files are: in a checkout's build folder, or installed under a prefix. */
#pragma once

/* All are found once, from this program's own path, so that an installed copy can be moved. */
const char *place_of_program(void);   /* the cudalab executable */
const char *place_of_libraries(void); /* holds sim/: build, or PREFIX/lib/cudalab */
const char *place_of_course(void);    /* holds labs/: the checkout, or PREFIX/share/cudalab */

/* The conda environment, which may not exist, that scripts/setup.sh makes where there is no root:
 * the checkout's, or for an installed copy that of the course in the current folder. */
const char *place_of_toolchain(void);

/* Adds the programs that came with cudalab, such as bwrap, to the end of PATH. */
void places_extend_path(void);
