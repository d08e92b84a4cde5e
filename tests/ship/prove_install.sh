#!/usr/bin/env bash
# Runs the README's commands in a bare Debian that has only git, make and a C compiler. It needs
# root, debootstrap and a network, and downloads about 1 GB, so it is no part of `make test`.
#
#   tests/ship/prove_install.sh [root] [user] [cuda12] [archive]
#
#   root     as root: Debian's packages, and nvcc from conda-forge. Then `make install`, and a
#            user's course with the checkout deleted
#   user     as an ordinary user, in a folder with spaces: everything from conda-forge
#   cuda12   the same, with a driver that is too old for CUDA 13
#   archive  from `make dist`, with no network, no root and none of the libraries
#
# It tries the last commit. THEN='make test' runs more in each checkout. ROOTS is where they go.
set -euo pipefail
cd "$(dirname "$0")/../.."
ROOTS=$(realpath -m "${ROOTS:-build/proofs}")

# inside ROOT USER SCRIPT. In a chroot the kernel would refuse bubblewrap, hence pivot_root.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork ${OFFLINE:+--net} bash -ec '
        mount --bind "$1" "$1" && cd "$1"
        mount -t proc proc proc && mount --rbind /dev dev
        pivot_root . mnt && umount -l /mnt
        exec env -i /usr/sbin/runuser --login "$2" --command "set -e; $3"' inside "$@"
}

# The network's settings are this machine's, and so is micromamba if it has one.
fresh_root() {
    local root=$ROOTS/$1
    [ -d "$ROOTS/base" ] || {
        unshare --mount --pid --fork --mount-proc debootstrap --variant=minbase \
            --include=git,make,gcc,libc6-dev,ca-certificates \
            "${SUITE:-bookworm}" "$ROOTS/base.part" >/dev/null && mv "$ROOTS/base.part" "$ROOTS/base"
    }
    rm -rf "$root" && cp -a "$ROOTS/base" "$root"
    cp -L --parents /etc/resolv.conf /etc/hosts /etc/ssl/certs/ca-certificates.crt "$root"
    ! type micromamba &>/dev/null || cp -L "$(type -P micromamba)" "$root/usr/local/bin"
    echo 'export SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt' >"$root/etc/profile.d/ssl.sh"
    git bundle create --quiet "$root/srv/cudalab.bundle" HEAD
    inside "$root" root 'useradd --create-home --shell /bin/bash student'
}

# Leaves a proof unless the starter scores 0 and the solution 100.
GRADE='make lab05
    make grade
    make grade FORMAT=json | grep -m 1 "\"score\"" | grep -q ": 0,"
    make grade LAB=lab05 SRC=solutions MIN=100
    make doctor'

from_a_clone() {
    inside "$ROOTS/$1" "$2" "git -c advice.detachedHead=false clone -q /srv/cudalab.bundle '$3'
        cd '$3'; $GRADE; ${THEN-}"
}

prove_root() {
    from_a_clone root root cudalab
    inside "$ROOTS/root" root 'make -C cudalab install && mv cudalab/.toolchain /opt/cuda && rm -rf cudalab'
    inside "$ROOTS/root" student "cudalab init course && cd course; PATH=\$PATH:/opt/cuda/bin; $GRADE"
}

prove_user() { from_a_clone user student 'my cours é/cudalab'; }

prove_cuda12() {
    install /dev/stdin "$ROOTS/cuda12/usr/local/bin/nvidia-smi" <<'END'
#!/bin/sh
case $* in *driver_version*) echo 550.54.15 ;; *compute_cap*) echo 7.0 ;; *) exit 1 ;; esac
END
    from_a_clone cuda12 student 'my cours é/cudalab'
    grep -q '^CUDA_VERSION := 12' "$ROOTS/cuda12/home/student/my cours é/cudalab/build/setup/found.mk"
}

# A cluster has a toolkit and g++ of its own, so a first course here fetches them, as `module load`.
prove_archive() {
    cp "$(make -s dist)" "$ROOTS/archive/srv/cudalab.tar.gz"
    inside "$ROOTS/archive" student 'mkdir "un packed" && tar -xf /srv/cudalab.tar.gz -C "un packed"
        un\ packed/*/bin/cudalab init first && make -C first setup'
    OFFLINE=yes inside "$ROOTS/archive" student "un\ packed/*/bin/cudalab init course && cd course
        PATH=\$PATH:~/first/.toolchain/bin; $GRADE; ${THEN-}"
}

mkdir -p "$ROOTS"
[ $# != 0 ] || set -- root user cuda12 archive
for proof; do
    echo "==== $proof"
    fresh_root "$proof"
    "prove_$proof"
    echo "==== $proof holds"
done
