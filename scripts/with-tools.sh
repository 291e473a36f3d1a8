#!/usr/bin/env bash
# scripts/with-tools.sh GROUP COMMAND...   Installs the group's missing tools, naming them, then runs the command.
# PROGSIG_TOOLS selects their source:
#   apt     Debian's packages, with GCC and CMake from conda-forge in build/toolchain unless the PATH has recent ones;
#           the default where apt and root or sudo are available
#   conda   environment.yml, created in build/conda; the default elsewhere
#   system  nothing is installed; the default inside the activated environment "progsig"
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
environment=$root/build/conda
toolchain=$root/build/toolchain
gcc_version=16
cmake_version=4.4

exit_with_error() {
  echo "$*" >&2
  exit 2
}

group=$1
shift
packages=(build-essential ninja-build ccache pkg-config fonts-liberation
  libarchive-dev libboost-dev libcairo2-dev libcereal-dev libcli11-dev libcurl4-openssl-dev libfast-float-dev
  libfontconfig-dev libgmock-dev libgtest-dev libhwy-dev libopenblas-dev libpugixml-dev libssl-dev libsvm-dev libtbb-dev
  libtomlplusplus-dev nlohmann-json3-dev)
case $group in
  build) ;;
  test) packages+=(fonts-wqy-microhei) ;;
  deb) packages+=(dpkg-dev file) ;;
  lint) packages+=(git clang-format-22 clang-tidy-22 shellcheck r-cran-lintr r-base-dev) ;;
  fuzz) packages+=(clang-22 libclang-rt-22-dev) ;;
  workflow) packages+=(snakemake) ;;
  r) packages+=(r-base-dev r-cran-codetools r-cran-testthat r-cran-knitr r-cran-rmarkdown pandoc qpdf r-bioc-biobase
    r-bioc-summarizedexperiment) ;;
  *) exit_with_error "unknown group: $group" ;;
esac

missing_packages=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing_packages+=("$package")
done

# is_at_least MINIMUM VERSION
is_at_least() { printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort; }

# Debian 12 and Ubuntu 24.04 are the first releases whose libraries are recent enough; their apt is 2.6 and 2.7.
has_recent_apt() { command -v apt-get >/dev/null && is_at_least 2.6 "$(dpkg-query -W -f '${Version}' apt)"; }
has_recent_gcc() { is_at_least "$gcc_version" "$(echo __GNUC__ | "${CXX:-c++}" -E -P - 2>/dev/null)"; }
has_recent_cmake() { is_at_least "$cmake_version" "$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')"; }

# Tests group membership, because a sudo call by a user without that right is logged as an incident.
can_become_root() {
  ((EUID == 0)) || { command -v sudo >/dev/null && id -Gn | grep -qwE 'sudo|admin|wheel'; }
}

get_default_source() {
  if [[ ${CONDA_DEFAULT_ENV:-} == progsig ]]; then
    echo system
  elif [[ ! -d $environment/conda-meta ]] && has_recent_apt && { ((${#missing_packages[@]} == 0)) || can_become_root; }; then
    echo apt
  else
    echo conda
  fi
}

install_with_apt() {
  ((${#missing_packages[@]} > 0)) || return 0
  echo "Installing ${missing_packages[*]}" >&2
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing_packages[@]}" >/dev/null
}

# run_conda ARGUMENT...
run_conda() {
  local manager
  manager=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  [[ -n $manager ]] || exit_with_error "progsig needs GCC $gcc_version, CMake $cmake_version and some libraries. The missing ones come from
conda-forge, but there is no micromamba, mamba or conda on the PATH. Install one (docs/install.md), or install the
tools yourself and set PROGSIG_TOOLS=system."
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" "$@"
}

# conda-forge's GCC, configured to use the distribution's headers and libraries in place of its own sysroot.
# The distribution's libstdc++ is too old for its output, so it links that library statically.
create_toolchain() {
  echo "Installing GCC $gcc_version and CMake $cmake_version from conda-forge in $toolchain" >&2
  local architecture multiarch
  architecture=$(uname -m)
  multiarch=$architecture-linux-gnu
  rm -rf "$toolchain"
  # Separate prefixes keep the libraries that CMake depends on out of the linker's search path.
  local create=(create --quiet --override-channels --channel conda-forge --prefix)
  run_conda "${create[@]}" "$toolchain/gcc" "gxx_impl_linux-${architecture/x86_/}=$gcc_version"
  run_conda "${create[@]}" "$toolchain/cmake" "cmake>=$cmake_version"
  rm "$toolchain"/gcc/lib/gcc/*/*.*.*/specs # it would add the prefix to the run-time path of every program
  mkdir "$toolchain/staged"
  ln -s ../cmake/bin/{cmake,cpack,ctest} "$toolchain/staged"
  cat >"$toolchain/staged/c++" <<WRAPPER
#!/bin/sh
exec "$toolchain/gcc/bin/$architecture-conda-linux-gnu-g++" --sysroot=/ -idirafter /usr/include/$multiarch \\
  -B /usr/lib/$multiarch -Wl,-rpath-link,/usr/lib/$multiarch -static-libstdc++ -static-libgcc "\$@"
WRAPPER
  chmod +x "$toolchain/staged/c++"
  mv "$toolchain/staged" "$toolchain/bin"
}

activate_toolchain() {
  if [[ ! -d $toolchain/bin ]]; then
    if has_recent_gcc && has_recent_cmake; then return; fi
    create_toolchain
  fi
  export PATH=$toolchain/bin:$PATH CXX=$toolchain/bin/c++
}

activate_environment() {
  [[ $group == build || $group == test ]] ||
    exit_with_error "The tools of '$group' come from apt. To use your own, set PROGSIG_TOOLS=system."
  if ! cmp -s "$root/environment.yml" "$environment/environment.yml"; then
    echo "Creating the conda environment $environment from environment.yml" >&2
    rm -rf "$environment"
    run_conda env create --quiet --prefix "$environment" --file "$root/environment.yml"
    cp "$root/environment.yml" "$environment/"
  fi
  export PATH=$environment/bin:$PATH CONDA_PREFIX=$environment CMAKE_PREFIX_PATH=$environment CXX=$environment/bin/c++
}

case ${PROGSIG_TOOLS:-$(get_default_source)} in
  apt)
    install_with_apt
    activate_toolchain
    ;;
  conda) activate_environment ;;
  system) ;;
  *) exit_with_error "PROGSIG_TOOLS must be apt, conda or system; got '$PROGSIG_TOOLS'." ;;
esac
exec "$@"
