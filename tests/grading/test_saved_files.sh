# A source grades the same however it was saved, wherever it lies, and in any locale.
. tests/support/lib.sh

ANSWER=tests/answers/lab05/no_barrier.cu
VERDICT='.labs[0] | [.status, .score, [.findings[] | .kind, .line, .message], .build.errors[0]]'

verdict() { "$CUDALAB" grade lab05 --source "$1" --case 257 --backend sim --format json | jq -c "$VERDICT"; }
same() { [ "$(verdict "$1")" = "$CLEAN" ] || { echo "$CLEAN"; verdict "$1"; false; }; }
rejected() { verdict "$1" >"$TMP/verdict" && holds "$TMP/verdict" ".[3] | .line == $2 and (.message | test(\"$3\"))"; }

CLEAN=$(verdict $ANSWER)
check "the clean file has its finding" grep -q '"race"' <<<"$CLEAN"

{ printf '\xEF\xBB\xBF'; sed 's/$/\r/' $ANSWER | head -c -2; } >"$TMP/notepad.cu"
check "a byte-order mark, CRLF and no final newline" same "$TMP/notepad.cu"

# The last GBK character here ends in the byte of a backslash.
LC_ALL=C sed 's|float sum = 0;|& // caf\xE9|; s|int t = threadIdx.x;|& // \xC7\xF3\xBA\xCD\xD5\x5C|' $ANSWER >"$TMP/gbk.cu"
check "GBK and Latin-1 comments" same "$TMP/gbk.cu"

mkdir "$TMP/Mes études (2) 作业" && cp $ANSWER "$TMP/Mes études (2) 作业/my \$dot's.CU"
in_locale() { LC_ALL=$1 LANGUAGE=de same "$2"; }
check "an awkward path, in the C locale" in_locale C "$TMP/Mes études (2) 作业/my \$dot's.CU"
check "an awkward path, in a UTF-8 locale" in_locale C.UTF-8 "$TMP/Mes études (2) 作业/my \$dot's.CU"

iconv -t UTF-16 $ANSWER >"$TMP/utf16.cu"
check "UTF-16 is named" rejected "$TMP/utf16.cu" 1 UTF-16
sed 's/float sum = 0;/float sum = 0；/' $ANSWER >"$TMP/wide.cu"
check "full-width punctuation is named, with its line" rejected "$TMP/wide.cu" \
    "$(grep -n 'float sum = 0;' $ANSWER | cut -d: -f1)" full-width
