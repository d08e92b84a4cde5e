# shellcheck shell=bash disable=SC2034,SC2154
# Finds the CUDA toolkit, in the places and the order that grader/toolkit/toolkit.c uses.

# Sets $nvccs to the compilers that there are, the preferred one first.
list_nvccs() {
    local folder folders
    nvccs=()
    if [[ ${NVCC-} == */* ]]; then
        nvccs=("$NVCC")
        return
    fi
    IFS=: read -ra folders <<<"$PATH"
    [ -n "${NVCC-}" ] ||
        folders=("$PRIVATE/bin" "${folders[@]}" "${CUDA_HOME:-/usr/local/cuda}/bin" /usr/local/cuda/bin)
    for folder in "${folders[@]}"; do
        [ ! -x "$folder/${NVCC:-nvcc}" ] || nvccs+=("$folder/${NVCC:-nvcc}")
    done
}

# Sets $nvcc, $cuda_include, $cuda_library and $cuda_version, if this one has its runtime and suits.
adopt_nvcc() {
    local real prefix layout number target triplet
    [ -x "$1" ] || return 1
    real=$(realpath "$1") prefix=${real%/*/*}
    target=${HOSTTYPE/aarch64/sbsa}-linux triplet=$HOSTTYPE-linux-gnu
    for layout in "targets/$target/include:targets/$target/lib" include:lib64 \
        "include:lib/$triplet" include:lib "../../include:../$triplet" \
        ../cuda/include:../cuda/lib64 cuda/include:cuda/lib64; do
        cuda_include=$prefix/${layout%:*} cuda_library=$prefix/${layout#*:}
        [[ -f $cuda_include/cuda_runtime_api.h && -e $cuda_library/libcudart.so ]] || continue
        number=$(sed -n 's/^#define CUDART_VERSION *//p' "$cuda_include/cuda_runtime_api.h")
        cuda_version=$((number / 1000)).$((number % 1000 / 10))
        ((number >= 12000)) && [[ $cuda_version == "${CUDA-}"* ]] || return 1
        [[ -z ${CUDA_CHOICES-} || $CUDA_CHOICES == *${cuda_version%.*}* ]] || return 1
        nvcc=$real cuda_include=$(realpath "$cuda_include") cuda_library=$(realpath "$cuda_library")
        return 0
    done
    return 1
}

find_toolkit() {
    local candidate
    nvcc=
    list_nvccs
    for candidate in "${nvccs[@]}"; do
        adopt_nvcc "$candidate" && return 0
        # The grader would go on preferring the private toolkit, so it has to be replaced.
        [ ! "$candidate" -ef "$PRIVATE/bin/nvcc" ] || break
    done
    [ -z "${NVCC-}" ] || die "NVCC is set to $NVCC, which is not a whole CUDA ${CUDA:-${CUDA_CHOICES:-12 or 13}} toolkit"
    return 1
}

# CUDA 13 needs driver 580 and compute capability 7.5. $CUDA_CHOICES, when set, lists the releases
# that an installed simulator or a release's compiled references were built for.
suitable_cuda() {
    local driver capability release=13
    while IFS=', ' read -r driver; do
        [[ $driver != [0-9]* ]] || ((${driver%%.*} >= 580)) || release=12
    done < <(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null)
    while read -r capability; do
        [[ $capability != [0-9]*.[0-9] ]] || ((${capability/./} >= 75)) || release=12
    done < <(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null)
    [[ ${CUDA_CHOICES:-$release} == *$release* ]] || release=${CUDA_CHOICES%% *}
    echo "${CUDA:-$release}"
}

# The compiler and the runtime alone: a thirtieth of the whole toolkit.
conda_toolkit() {
    local release
    release=$(suitable_cuda)
    case $release in
    12) echo cuda-version=12.9 cuda-nvcc-impl cuda-cudart-dev cuda-cccl ;;
    13) echo cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl ;;
    *) die "CUDA must be 12 or 13, not '$release'" >&2 ;;
    esac
}

newest_gcc() { sed -n 's/^#if __GNUC__ > \([0-9]*\).*/\1/p' "$cuda_include/crt/host_config.h"; }

conda_compiler() {
    local newest=14
    [ -z "$nvcc" ] || newest=$(newest_gcc)
    echo "gxx=$((newest < 14 ? newest : 14))"
}

# Sets $cxx to a compiler with which nvcc builds a kernel. Its version alone does not tell: older
# toolkits also clash with newer C libraries.
find_host_compiler() {
    local name names=("${nvcc%/*}/g++" "$PRIVATE/bin/g++" g++)
    for ((name = $(newest_gcc); name >= 7; name--)); do names+=("g++-$name"); done
    [ -z "${NVCC_CCBIN-}" ] || names=("$NVCC_CCBIN" "$NVCC_CCBIN/g++")
    echo '__global__ void probe(float *x) { *x = sqrtf(*x); }' >"$STATE/probe.cu"
    for name in "${names[@]}"; do
        cxx=$(type -P "$name") || continue
        "$nvcc" -ccbin "$cxx" -ptx "$STATE/probe.cu" -o "$STATE/probe.ptx" &>"$STATE/probe.log" && return 0
    done
    return 1
}
