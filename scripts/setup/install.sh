# shellcheck shell=bash disable=SC2034,SC2086,SC2154
# The two ways to install: the system's packages, and a conda-forge environment in the checkout.
# A list of packages is one string, split where it is used.

MICROMAMBA_RELEASES=https://github.com/mamba-org/micromamba-releases/releases/latest/download

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$STATE/install.log" 2>&1 </dev/null 9>&- || { tail -n 15 "$STATE/install.log" && false; }
}

# Sets $as_root. A cluster reports a stranger's sudo to its keepers, so only administrators try it.
can_use_apt() {
    [ -z "${CUDALAB_SETUP-}" ] && type apt-get &>/dev/null || return 1
    as_root=()
    [ "$EUID" != 0 ] || return 0
    type sudo &>/dev/null || return 1
    as_root=(sudo)
    [[ " $(id -nG) " =~ \ (sudo|admin|wheel)\  || -e /etc/sudoers.d/$(id -un) ]] || return 1
    sudo -n true 2>/dev/null && return 0
    [ -t 0 ] && say "sudo would install:$from_debian (Ctrl-D installs in the checkout instead)" && sudo -v
}

install_debian() {
    local size apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -o DPkg::Lock::Timeout=300)
    # One broken source, or another apt at work, need not stop the install.
    quietly "${apt[@]}" update >/dev/null || say "apt-get update failed; using the lists that there are"
    size=$(apt-get install -qq --print-uris --no-install-recommends $1 2>/dev/null |
        awk '{ bytes += $3 } END { printf "%d", bytes / 1e6 + 1 }')
    say "installing$1 with apt-get (a download of $size MB)"
    quietly "${apt[@]}" install --no-install-recommends $1 || { say "apt-get could not install them" && false; }
}

# conda's packages cannot live under a path with spaces or the like, so such a checkout links to one.
make_private_folder() {
    local base home=$PRIVATE
    [ -d "$PRIVATE" ] || home=${CUDALAB_TOOLCHAIN:-$PRIVATE}
    for base in "${XDG_CACHE_HOME:-${HOME:-/}/.cache}/cudalab" "/var/tmp/cudalab-$EUID"; do
        [[ $home == *[!A-Za-z0-9/._+@-]* ]] || break
        home=$base/toolchain-$(cksum <<<"$PWD" | cut -d ' ' -f 1)
    done
    mkdir -p "$home/conda-meta" && [ -O "$home" ] && touch "$home/conda-meta/history" || return 1
    [ "$home" = "$PRIVATE" ] || ln -sfn "$home" "$PRIVATE"
    PRIVATE=$(realpath "$home")
}

# download URL FILE. A fresh Debian has neither curl nor wget, but apt can fetch for anyone.
download() {
    if type curl &>/dev/null; then
        quietly curl -fsSL --connect-timeout 20 -o "$2" "$1"
    elif type wget &>/dev/null; then
        quietly wget -T 20 -t 2 -O "$2" "$1"
    else
        quietly /usr/lib/apt/apt-helper download-file "$1" "$2"
    fi
}

# Sets $conda.
find_conda() {
    local platform=linux-${HOSTTYPE/x86_64/64} own=$PRIVATE/micromamba
    conda=$(type -P micromamba "$own" mamba conda | head -n 1 || true)
    [ -z "$conda" ] || return 0
    say "downloading micromamba, conda-forge's installer (18 MB)"
    download "${MICROMAMBA_URL:-$MICROMAMBA_RELEASES/micromamba-$platform}" "$own.part" &&
        chmod +x "$own.part" && quietly "$own.part" --version && mv "$own.part" "$own" && conda=$own
}

install_conda() {
    local size install
    make_private_folder && find_conda || return 1
    install=(env MAMBA_ROOT_PREFIX="$PRIVATE/downloads" CONDA_PKGS_DIRS="$PRIVATE/downloads/pkgs"
        "$conda" install --yes --prefix "$PRIVATE" --override-channels --channel conda-forge)
    quietly "${install[@]}" --dry-run $1 || return 1
    size=$(sed -n 's/^ *Total\( download\)\?: *//p' "$STATE/install.log" | tail -n 1)
    say "installing ${1# } from conda-forge into $PRIVATE${size:+ (a download of $size)}"
    quietly "${install[@]}" $1 && rm -rf "$PRIVATE/downloads"
}

# conda-forge has no libcsv, which `cudalab class` needs, but anyone may download and unpack Debian's.
unpack_libcsv() {
    [ "${CUDALAB_SETUP-}" != none ] && type apt-get dpkg-deb &>/dev/null && make_private_folder || return 1
    local place=$PRIVATE/downloads
    local apt=(apt-get -o Dir::State::Lists="$place/lists" -o Dir::Cache="$place/cache")
    say "unpacking libcsv-dev into $PRIVATE (a download of 20 kB, after the list of packages)"
    mkdir -p "$place/lists/partial" "$place/cache" "$PRIVATE/include" "$PRIVATE/lib"
    quietly "${apt[@]}" update && quietly env -C "$place" "${apt[@]}" download libcsv-dev &&
        dpkg-deb -x "$place"/libcsv-dev*.deb "$place" &&
        find "$place/usr" -name libcsv.a -exec cp {} "$PRIVATE/lib" \; &&
        cp "$place/usr/include/csv.h" "$PRIVATE/include" && rm -rf "$place"
}

explain_by_hand() {
    local verb=create
    [ ! -d "$PRIVATE/conda-meta" ] || verb=install
    say "this machine lacks$lacking. With a network, run this and then make again:"
    [ -z "$from_debian" ] || ! type apt-get &>/dev/null || [[ $lacking == *nvcc* ]] ||
        printf '    sudo apt-get install%s\n  or, without root:\n' "$from_debian"
    printf '    micromamba %s -p %q -c conda-forge %s\n' "$verb" "$PRIVATE" "${from_conda# }"
    say "on a cluster, try 'module load cuda' first. With no network, see docs/install.md"
}
