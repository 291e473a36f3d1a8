#!/usr/bin/env bash
# scripts/r-package.sh build|check   Makes the R package's tarball in build/, or checks it; a note counts as a failure.
# Both use the library under PROGSIG_PREFIX, whose program the tests compare R's numbers with.
set -euo pipefail
cd "$(dirname "$0")/../build"
MAKEFLAGS=-j$(getconf _NPROCESSORS_ONLN)
export LC_ALL=C.UTF-8 MAKEFLAGS PROGSIG_PROGRAM=$PROGSIG_PREFIX/bin/progsig

[[ $1 == check ]] || exec R CMD build ../r

# The check would look for a cycle of dependencies in the repositories' indices; it gets an empty one.
mkdir -p r-repository/src/contrib
: >r-repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$PWD/r-repository'))" >r-repository/profile.R
# The size limit allows for libprogsig_c.so, with its gene tables.
R_PROFILE_USER=$PWD/r-repository/profile.R _R_CHECK_PKG_SIZES_THRESHOLD_=20 R CMD check --no-manual progsig_*.tar.gz
grep -qx 'Status: OK' progsig.Rcheck/00check.log
