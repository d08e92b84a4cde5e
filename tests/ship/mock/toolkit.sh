#!/usr/bin/env bash
# Lays out the files by which a CUDA toolkit is recognised. Its nvcc succeeds and does nothing.
#
#   toolkit.sh PREFIX VERSION [INCLUDE LIBRARY]    such as: /tmp/cuda 12090 include lib64
include=$1/${3:-include} library=$1/${4:-lib64}
mkdir -p "$1/bin" "$include/crt" "$library"
printf '#!/bin/sh\n' >"$1/bin/nvcc"
chmod +x "$1/bin/nvcc"
echo "#define CUDART_VERSION  $2" >"$include/cuda_runtime_api.h"
echo "#if __GNUC__ > ${NEWEST_GCC:-99}" >"$include/crt/host_config.h"
: >"$library/libcudart.so"
