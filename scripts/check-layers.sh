#!/usr/bin/env bash
# Checks that a layer of src/ includes only itself and the layers before it (docs/architecture.md).
set -euo pipefail
cd "$(dirname "$0")/../src"

layers=(core stats survival learn omics immune io config cache results interpret cohort scoring validation training
  study/discover study/describe study/simulate study/spec study/jobs report run cli api app)
status=0

# check_includes LAYER ALLOWED_LAYER...
check_includes() {
  local allowed
  allowed=$(IFS='|' && echo "$*")
  if grep -rsn '^#include "' "$1" | grep -vE "#include \"($allowed)/"; then
    echo "src/$1 may include only ${*:2} and itself" >&2
    status=1
  fi
}

for i in "${!layers[@]}"; do
  check_includes "${layers[i]}" "${layers[@]:0:i}"
done
check_includes report core stats results

if find . -type f | grep -vE "^\./($(IFS='|' && echo "${layers[*]}"))/"; then
  echo "These files of src/ belong to no layer" >&2
  status=1
fi

# All layers share one namespace, and the linker would silently merge two types of one name.
duplicate_types=$(grep -rhE --include='*.hpp' '^(struct|class|enum class) \w+( :[^;]*)? \{' . |
  sed -E 's/^(struct|class|enum class) (\w+).*/\2/' | sort | uniq -d)
if [[ -n $duplicate_types ]]; then
  echo "Two headers define a type named $duplicate_types" >&2
  status=1
fi
exit "$status"
