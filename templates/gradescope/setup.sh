#!/usr/bin/env bash
# Gradescope runs this once, as root and with a network, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")/course"

if ! type make gcc &>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        make gcc libc6-dev ca-certificates curl
fi
chmod +x scripts/setup.sh
make cudalab
chmod 700 solutions

# An image that cannot grade must fail now, and not at a student's first submission.
build/cudalab verify @LAB@
