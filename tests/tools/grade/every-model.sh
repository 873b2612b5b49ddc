#!/usr/bin/env bash
# usage: tests/tools/grade/every-model.sh [--all] [GRADE_OPTION...]
# Hands in the solution of one exercise of each model, or of all exercises, and requires that each
# passes in the sandbox. Run it after adding a model, or on a new machine before grading there.
set -euo pipefail

root=$(readlink -f -- "$(dirname -- "${BASH_SOURCE[0]}")/../../..")
all=
[[ ${1:-} != --all ]] || { all=1 && shift; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/class/solver"

declare -A seen
while read -r name _ model _ runs; do
    [[ -n $all || (-z ${seen[$model]:-} && $runs == all) ]] || continue
    seen[$model]=1
    echo "$name" >>"$work/points.txt"
    cp -r "$root"/solutions/[0-9]*/"$name" "$work/class/solver"
done < <(cmake -P "$root/cmake/ListExercises.cmake")
wait $!

# A solution that fails gives status 1. One whose toolchain or GPU is absent is listed as not run.
"$root/course" grade "$work/class" --out "$work/out" --points "$work/points.txt" "$@"
if grep -E '^[^ ]+: (failed|missing|ambiguous)' "$work/out/feedback/solver.txt"; then
    exit 1
fi
while read -r name; do
    if "$root/course" verify "$name" --only solution --device sim 2>/dev/null | grep -q '^PASS'; then
        echo "$name passes outside the sandbox, so the sandbox lacks something." >&2
        exit 1
    fi
done < <(sed -n 's/: could-not-run, .*//p' "$work/out/feedback/solver.txt")
grep -q passed "$work/out/statuses.csv"
