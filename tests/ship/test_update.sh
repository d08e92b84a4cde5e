# A student's `make update`, between small releases that are made up here.
. tests/support/lib.sh
export GIT_CONFIG_GLOBAL=/dev/null

put() { mkdir -p "$(dirname "$1")" && printf '%s\n' "$2" >"$1"; }
is() { [ "$(cat "$1")" = "$2" ] || { echo "$1 holds '$(cat "$1")', not '$2'"; false; }; }

publish() (
    cd "$STAFF" && mkdir -p .release || exit
    list() { sort | xargs sha256sum | sed 's/  / /'; }
    find labs -name answer.cu | list >.release/answers
    find Makefile course.ini scripts grader labs -type f ! -name answer.cu | list >.release/course
    git add -A && git -c user.name=Staff -c user.email= commit -qm Release
)

# Makes a release, and goes to a student's clone of it.
start() {
    STAFF=$TMP/$1/staff
    put "$STAFF/grader/judge.c" first && put "$STAFF/grader/old.c" old && put "$STAFF/course.ini" '[course]'
    put "$STAFF/labs/lab01/answer.cu" starter && put "$STAFF/labs/lab01/lab.ini" first
    put "$STAFF/labs/lab02/answer.cu" starter && put "$STAFF/labs/lab02/lab.ini" first
    put "$STAFF/Makefile" "quote = '\$(1)'
include $ROOT/templates/student/mk/update.mk"
    cp -r "$ROOT/templates/student/scripts" "$STAFF" && git init -q "$STAFF" && publish &&
        git clone -q "$STAFF" "$TMP/$1/my labs" && cd "$TMP/$1/my labs" && put labs/lab01/answer.cu mine
}

update() { make -s update "$@" >"$TMP/said" 2>&1 || { cat "$TMP/said"; false; }; }

nothing_new() { start same && update && contains "$TMP/said" 'Already up to date' && is labs/lab01/answer.cu mine; }
check "with nothing new, nothing changes" nothing_new

labs_and_fixes() {
    start new && put labs/lab01/answers.md notes && put "$STAFF/labs/lab03/answer.cu" starter &&
        put "$STAFF/grader/judge.c" second && rm "$STAFF/grader/old.c" && publish && update &&
        is labs/lab03/answer.cu starter && is grader/judge.c second && [ ! -e grader/old.c ] &&
        is labs/lab01/answer.cu mine && is labs/lab01/answers.md notes &&
        update && contains "$TMP/said" 'Already up to date'
}
check "later labs and fixes arrive, and the student's files stay" labs_and_fixes

starters_change() {
    start starters && put "$STAFF/labs/lab01/answer.cu" better && put "$STAFF/labs/lab02/answer.cu" better &&
        sed -i 's/$/\r/' labs/lab02/answer.cu && publish && update && is labs/lab01/answer.cu mine &&
        is labs/lab02/answer.cu better && contains "$TMP/said" 'The starter of labs/lab01/answer.cu has changed'
}
check "a new starter replaces only an untouched answer" starters_change

early_start() {
    start early && put labs/lab03/answer.cu ahead && put "$STAFF/labs/lab03/answer.cu" starter &&
        publish && update && is labs/lab03/answer.cu ahead
}
check "an answer begun before its lab came out is kept" early_start

edited_course_file() {
    start edited && put grader/judge.c tinkered && put grader/judge.c.mine earlier &&
        put labs/lab01/lab.ini tinkered && put "$STAFF/grader/judge.c" second && publish && update &&
        is grader/judge.c second && is grader/judge.c.mine earlier && is grader/judge.c.mine2 tinkered &&
        is labs/lab01/lab.ini tinkered
}
check "a changed file of the course's is copied aside before it is replaced" edited_course_file

withdrawn() {
    start withdrawn && rm -r "$STAFF/labs/lab01" && publish && update && is labs/lab01/answer.cu mine &&
        is labs/lab01/lab.ini first
}
check "a withdrawn lab stays whole" withdrawn

from_a_template() {
    start template && rm -rf .git && ! update && contains "$TMP/said" 'make update FROM=URL' &&
        update FROM="file://$STAFF" && put "$STAFF/grader/judge.c" second && publish && update &&
        is grader/judge.c second
}
check "a copy with no history updates, and remembers from where" from_a_template

by_course_ini() {
    start named && rm -rf .git && printf '[course]\r\nrepository = file://%s\r\n' "$STAFF" >course.ini &&
        put "$STAFF/grader/judge.c" second && publish && update && is grader/judge.c second
}
check "course.ini may name the source" by_course_ini

itself() {
    start itself && sed -i '2i # A longer script moves every later line of the one that is running.' \
        "$STAFF/scripts/update.sh" && publish && update && cmp scripts/update.sh "$STAFF/scripts/update.sh" &&
        [ -x scripts/update.sh ]
}
check "the script updates itself" itself

refused() {
    start "$1" && put "$STAFF/grader/judge.c" second && publish && eval "$2" && ! update FROM="$STAFF" &&
        contains "$TMP/said" "$3" && is grader/judge.c first
}
check "a source that is not there changes nothing" refused gone 'rm -rf "$STAFF"' 'cannot fetch'
check "a broken release changes nothing" refused broken 'rm "$STAFF/labs/lab02/lab.ini"' 'lacks its labs/lab02/lab.ini'
check "a release cannot write outside the course" \
    refused outside 'echo "0 ../escaped" >>"$STAFF/.release/course"' 'outside the course'
