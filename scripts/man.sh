#!/usr/bin/env bash
# Prints the man page's Markdown, with each command's own --help in place of the line @COMMANDS@.
#
#   scripts/man.sh PROGRAM SOURCE
set -euo pipefail
program=$1
version=$("$program" --version)

describe() {
    local help
    help=$("$program" "$1" --help | sed 's/…/.../g')
    printf '## %s\n\n' "$(sed -n '2s/^ *//p' <<<"$help" | sed 's/[][|*_]/\\&/g')"
    printf '%s.\n\n' "$(sed -n '4p' <<<"$help")"
    sed -n '/^Application Options:/,$s/^  \(-[^ ]*\( -[^ ]*\)\?\)  *\(.*\)/`\1`\n:   \3\n/p' <<<"$help"
}

while IFS= read -r line; do
    if [ "$line" = @COMMANDS@ ]; then
        for name in $("$program" --help | sed -n 's/^  \([a-z0-9-]*\) .*/\1/p'); do describe "$name"; done
    else
        printf '%s\n' "${line/@VERSION@/$version}"
    fi
done <"$2"
