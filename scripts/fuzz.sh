#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan, from the seeds in fuzz/seeds. Needs clang 22 with libFuzzer.
#   scripts/fuzz.sh                        2,000 inputs from a fixed seed for each target, as in CI
#   scripts/fuzz.sh SECONDS [TARGET...]    that long for each, from a corpus that grows in build/fuzz
set -euo pipefail
cd "$(dirname "$0")/.."
out=build/fuzz
mkdir -p "$out"
read -ra compiler <<<"$(command -v ccache || true) ${FUZZ_CXX:-clang++-22}"
read -ra includes <<<"$(pkg-config --cflags libarchive libcrypto libcurl libhwy openblas pugixml tbb)"
read -ra libraries <<<"$(pkg-config --libs libarchive libcrypto libhwy libhwy-contrib openblas pugixml tbb)"
# Without --gcc-install-dir, clang reads the standard library of the distribution's GCC.
flags=(--gcc-install-dir="$(dirname "$("${CXX:-c++}" -print-libgcc-file-name)")" -std=c++23 -Wno-c23-extensions
  -gline-tables-only -fsanitize=address -fsanitize=undefined -fno-sanitize=vptr -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS -DHWY_COMPILE_ONLY_SCALAR -Isrc -Itests -I.)

# compile_batch NAME SOURCE...: compiles the sources as one unit, which parses the library headers once.
compile_batch() {
  printf '#include "%s"\n' "${@:2}" >"$out/$1.cpp"
  "${compiler[@]}" "${flags[@]}" "${includes[@]}" -fsanitize=fuzzer-no-link -c "$out/$1.cpp" -o "$out/$1.o"
}

cmake -DDIRECTORY="$PWD/assets" -DOUTPUT="$out/embedded.cpp" -P cmake/assets.cmake
compile_batch readers src/io/*.cpp src/io/formats/*.cpp &
readers_job=$!
compile_batch others src/core/*.cpp src/stats/{summary,fast_order}.cpp src/omics/{normalise,rma}.cpp \
  src/learn/{scorer,signature}.cpp fuzz/targets.cpp "$out/embedded.cpp"
compile_batch kernel src/learn/trees/tree_scores_simd.cpp
wait "$readers_job"
# The linker beside conda-forge's GCC does not find the dependencies of Debian's shared libraries.
"${compiler[@]}" "${flags[@]}" -fsanitize=fuzzer -static-libstdc++ -Wl,--allow-shlib-undefined \
  "$out"/{readers,others,kernel}.o "${libraries[@]}" -o "$out/fuzz"

run_target() {
  local run_options=(-seed=1 -runs=2000 "$(mktemp -d "$out/corpus-XXXXXX")")
  [ -z "$seconds" ] || run_options=(-max_total_time="$seconds" "$out/corpus/$1")
  mkdir -p "${run_options[-1]}"
  if ! PROGSIG_FUZZ=$1 PROGSIG_MEMORY_MB=512 "$out/fuzz" -entropic=0 -max_len=4096 -timeout=60 -artifact_prefix="$out/$1-" \
    "${run_options[@]}" "fuzz/seeds/$1" 2>"$out/$1.log"; then
    tail -n 60 "$out/$1.log"
    echo "To repeat it: PROGSIG_FUZZ=$1 $out/fuzz $out/$1-FILE"
    return 1
  fi
  echo "$1: $(tail -n 1 "$out/$1.log")"
}
seconds=${1:-}
export out seconds
export -f run_target
trap 'rm -rf "$out"/corpus-*' EXIT
if [ $# -gt 1 ]; then printf '%s\n' "${@:2}"; else ls fuzz/seeds; fi | xargs -P "$(nproc)" -I{} bash -c 'run_target {}'
