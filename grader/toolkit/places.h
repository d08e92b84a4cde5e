/* Where cudalab's own files are: in a checkout's build folder, or installed under a prefix. */
#pragma once

/* The checkout's private environment, which scripts/setup.sh fills where there is no root. */
#define TOOLCHAIN_FOLDER ".toolchain"

/* All are found once, from this program's own path, so that an installed copy can be moved. */
const char *place_of_program(void);   /* the cudalab executable */
const char *place_of_libraries(void); /* holds sim/: build, or PREFIX/lib/cudalab */
const char *place_of_course(void);    /* holds labs/: the checkout, or PREFIX/share/cudalab */

/* Adds the programs that came with cudalab, such as bwrap, to the end of PATH. */
void places_extend_path(void);
