# Every answer with a known verdict gets it.
printf '%s\n' tests/answers/lab*/*.cu | xargs -n 8 -P "$(nproc)" tests/answers/check.sh
