# What the tests of installs and releases share.
. tests/support/lib.sh
TMP=$(realpath "$TMP")
export CUDALAB_SETUP=none
unset LAB SRC MIN FORMAT

# Lends a copy of the source our object files, so that its build takes a second. A source file or
# header that the copy lacks still fails it.
lend_objects() {
    make -C "$1" setup 2>/dev/null && cp -r "$BUILD/generated" "$1/build" && cp -r "$BUILD/obj" "$1/build"
}

# scores FOLDER SCORE MAKE_ARGUMENT...: leaves the report in $TMP/report.json.
scores() {
    make -C "$1" grade FORMAT=json "${@:3}" >"$TMP/report.json" &&
        holds "$TMP/report.json" "[.labs[] | [.status, .score]] == [[\"graded\", $2]]"
}

# fails_saying TEXT COMMAND...
fails_saying() { ! "${@:2}" >"$TMP/said" 2>&1 && contains "$TMP/said" "$1"; }
