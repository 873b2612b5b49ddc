# shellcheck shell=bash disable=SC2034  # The tests use these variables.
# A scratch folder for each test of export, init and installation.

bats_require_minimum_version 1.7.0
project=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
project=${project%/tests/tools/export}
build=$(realpath -m -- "${COURSE_BUILD_DIR:-$project/build}")

setup() {
    scratch=$(readlink -f -- "$BATS_TEST_TMPDIR")
    cd "$scratch" || return
    exec </dev/null
    set -o pipefail
    local name
    for name in "${!COURSE_@}" "${!WARPSIM_@}"; do
        [[ $name == COURSE_CACHE_MIB ]] || unset "$name"
    done
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 XDG_DATA_HOME=$scratch/data
}

# bats cannot delete a folder that a test made read-only.
teardown() { chmod -R u+w "$scratch"; }

commit() {
    git -C "$1" add --all
    git -C "$1" -c user.name=Test -c user.email=test@example.invalid commit -qm Test
}

# copy_checkout FOLDER: the project as it now stands, as a repository that a test may spoil.
copy_checkout() {
    mkdir -- "$1"
    if [[ -e $project/.git ]]; then
        git -C "$project" ls-files -z |
            tar -C "$project" --create --null --ignore-failed-read --files-from=-
    else
        tar -C "$project" --create --anchored --exclude='./build*' --exclude=./.toolchains \
            --exclude=./.course .
    fi | tar -C "$1" --extract
    git -C "$1" init -q -b main
    commit "$1"
}
