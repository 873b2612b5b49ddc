#!/usr/bin/env bash
# Gradescope runs this once, as root and with a network, to build the autograder's image. All that
# can be compiled beforehand is compiled here, so that a run spends its minutes on the answers.
set -euo pipefail

here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
course=$here/course
build=$course/build
export DEBIAN_FRONTEND=noninteractive CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2}

# Not every unzip keeps permissions.
chmod -R u=rwX,go=rX -- "$course"
grep -rlZ '^#!/' -- "$course" | xargs -0 chmod +x --

# Ubuntu 22.04's CMake is too old, and its g++ is a version behind its own OpenMP library.
apt-get -qq update
apt-get -qq install --yes --no-install-recommends g++-12 jq procps python3-pip
for name in gcc:gcc cc:gcc g++:g++ c++:g++; do
    ln -sf "/usr/bin/${name#*:}-12" "/usr/local/bin/${name%:*}"
done
pip3 install --no-cache-dir --only-binary :all: --target /opt/cmake 'cmake==3.31.*'
ln -sf /opt/cmake/cmake/data/bin/{cmake,ctest} /usr/local/bin
id warps-answer >/dev/null 2>&1 || useradd --system --shell /usr/sbin/nologin warps-answer

"$course/tools/setup/install" --yes core cuda sandbox
"$course/tools/setup/build" "$build" --target course-grade -DCOURSE_MODE=grade

mapfile -t recipes < <(awk -v folder="$build/recipes" '{ print folder "/" $1 ".json" }' \
    "$here/points.txt")
mapfile -t groups < <(jq -r '.group | select(. != "" and . != "sycl")' "${recipes[@]}" | sort -u)
"$course/tools/setup/install" --yes core "${groups[@]}"
"$course/tools/setup/build" "$build" --target course-grade -DCOURSE_MODE=grade

# An exercise that this image cannot check must cost no student a point.
jq --slurp --rawfile points "$here/points.txt" '
    ($points | split("\n")) as $lines | to_entries | map(
        (.value.runs | map(select(.gpu == "" and .optional == ""))) as $runs | {
            name: .value.name,
            points: ($lines[.key] | split(" ")[1] | tonumber),
            obstacle: (if $runs == [] then "needs a GPU" else $runs | map(.missing) | max end)
        })' "${recipes[@]}" >"$here/exercises.json"

mapfile -t targets < <(jq -r '.[] | select(.obstacle == "") | "exercise-" + .name' \
    "$here/exercises.json")
if ((${#targets[@]} == 0)); then
    echo "None of the chosen exercises can be graded on this image."
    exit 1
fi
cmake --build "$build" --target "${targets[@]}"

# An image keeps files' times only roughly, and a run has no minutes to spare for building again.
jq '.build_command = []' "$build/catalog.json" >"$build/catalog.next"
mv -- "$build/catalog.next" "$build/catalog.json"
chmod -R go=rX -- "$course"
chmod go+x -- "$here" "${here%/*}"

jq -r '(.[] | select(.obstacle != "") | "Not graded, and worth no points: \(.name) \(.obstacle)"),
       "Set the autograder'\''s points to \(map(select(.obstacle == "").points) | add)."' \
    "$here/exercises.json"
