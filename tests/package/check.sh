#!/usr/bin/env bash
# check.sh BUILD: uses goku from projects outside the checkout, by find_package, add_subdirectory and
# FetchContent, without CUDA and, if BUILD has it, with. Call it through ./dev test.
set -euo pipefail

readonly build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CCACHE_BASEDIR=$scratch

quietly() { "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" && return 1; }; }

# Installs a build, moves the installation, and builds and runs the examples against it.
check_installed() {
  rm -rf "$scratch"/{moved,examples-build}
  quietly cmake --install "$1" --prefix "$scratch/installed"
  mv "$scratch/installed" "$scratch/moved"
  if grep -rlF -e "$PWD" -e "$scratch" "$scratch"/moved/lib*/cmake; then
    echo "error: the package names a folder of this machine" >&2
    return 1
  fi
  quietly cmake -S "$scratch/examples" -B "$scratch/examples-build" -DCMAKE_PREFIX_PATH="$scratch/moved"
  quietly cmake --build "$scratch/examples-build"
  for example in "$scratch"/examples-build/*_example; do
    if [[ $example == */mpi_example || $example == */partition_example ]]; then
      quietly mpirun --allow-run-as-root --oversubscribe -n 2 "$example"
    else
      quietly "$example"
    fi
  done
  echo "find_package works with GOKU_CUDA=$2"
}

# check_from_sources CUDA [SHARED].
# Make compiles from two folders below the sources, as BUILD did, and so ccache knows the commands.
check_from_sources() {
  for way in FetchContent add_subdirectory; do
    quietly cmake -S "$scratch/consumer" -B "$scratch/consumer-build" -G "Unix Makefiles" -DWAY=$way \
      -DGOKU_CUDA="$1" -DREPOSITORY="file://$scratch/repository" -DGOKU_INSTALL=ON \
      -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS="${2:-OFF}" -DGOKU_WARNINGS_AS_ERRORS=ON
    quietly cmake --build "$scratch/consumer-build"
    quietly "$scratch/consumer-build/host_example"
    echo "$way works with GOKU_CUDA=$1"
  done
}

mkdir "$scratch"/{repository,consumer}
cp -R examples "$scratch"
cp tests/package/CMakeLists.txt examples/host.cpp "$scratch/consumer"
cp -R CMakeLists.txt LICENSE cmake include kernels src "$scratch/repository"
git -C "$scratch/repository" init -q -b main
git -C "$scratch/repository" add .
git -C "$scratch/repository" -c user.name=check -c user.email= -c commit.gpgsign=false commit -qm sources

for header in include/goku/*.hpp; do
  [[ $header != */mpi.hpp && $header != */partition.hpp ]] || continue
  g++ -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -Iinclude -x c++ - <<<"#include <${header#include/}>"
done

# An older nvcc on the path must not stop a build that did not ask for CUDA.
printf '#!/bin/sh\necho "Cuda compilation tools, release 12.4, V12.4.131"\n' >"$scratch/nvcc"
chmod +x "$scratch/nvcc"
quietly cmake -S "$scratch/repository" -B "$scratch/old-nvcc" -DCMAKE_CUDA_COMPILER="$scratch/nvcc" \
  -DGOKU_BUILD_COMMAND=OFF -DGOKU_BUILD_IO=OFF -DGOKU_MPI=OFF
grep -qx 'GOKU_CUDA:BOOL=OFF' "$scratch/old-nvcc/CMakeCache.txt"
grep -q 'GOKU_WHY_NO_CUDA.*older 12.4.131' "$scratch/old-nvcc/CMakeCache.txt"

# expect_architectures GPUS EXPECTED: the default for an nvcc like CUDA 12.8's, given these GPUs.
expect_architectures() {
  printf '#!/bin/sh\nprintf "sm_%%s\\n" 70 75 80 86 89 90 100 101 120\n' >"$scratch/nvcc"
  printf '#!/bin/sh\nprintf "%%s\\n" %s\n' "$1" >"$scratch/nvidia-smi"
  chmod +x "$scratch/nvidia-smi"
  cat cmake/architectures.cmake - >"$scratch/choose.cmake" <<<"goku_default_architectures(chosen nvcc)
message(\"\${chosen}\")"
  diff <(PATH=$scratch:$PATH cmake -P "$scratch/choose.cmake" 2>&1) - <<<"$2"
}
expect_architectures '' '75-real;80-real;90-real;100-real;120'
expect_architectures '6.1' '75-real;80-real;90-real;100-real;120'
expect_architectures '8.9' 89
expect_architectures '9.0 8.6 9.0' '86-real;90'
expect_architectures '13.0' 120

check_from_sources OFF ON
check_installed "$scratch/consumer-build" OFF
ldd "$scratch/examples-build/host_example" | grep "moved/lib.*/libgoku.so"
check_from_sources OFF
check_installed "$scratch/consumer-build" OFF
if grep -qx 'GOKU_CUDA:BOOL=ON' "$build/CMakeCache.txt"; then
  check_from_sources ON
  check_installed "$build" ON
  [[ -x $scratch/examples-build/cuda_example && -x $scratch/examples-build/files_example ]]
  [[ ! -e $build/goku-mpi || -x $scratch/examples-build/mpi_example ]]
  quietly "$scratch/moved/bin/goku" --version
  if ldd "$scratch/moved/bin/goku" | grep -i -e petsc -e libmpi; then
    echo "error: only goku-mpi may link MPI and PETSc" >&2
    exit 1
  fi
  quietly cmake -S "$scratch/consumer" -B "$scratch/no-toolkit" -DWAY=find_package \
    -DCMAKE_PREFIX_PATH="$scratch/moved" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
  quietly cmake --build "$scratch/no-toolkit"
  quietly "$scratch/no-toolkit/host_example"
  echo "A host program links a CUDA build with no toolkit"
else
  echo "SKIPPED: the packages with CUDA, which need nvcc"
fi
