# shellcheck shell=bash disable=SC2154  # `here` and `course_*` come from the sourcing script
# Reads the lists in packages/ and finds out which of their needs this machine lacks. It looks for
# the files themselves and asks no package manager, so software from any source counts.

# Sets `prefixes` to the folders under which the compiler in use finds headers and libraries.
find_prefixes() {
    if [[ -n $course_conda ]]; then
        prefixes=("$course_conda")
    else
        IFS=: read -ra prefixes <<<"/usr:/usr/local:${CONDA_PREFIX:-}:${CMAKE_PREFIX_PATH:-}"
    fi
    [[ ! -e $course_toolchains/sycl/.ready ]] || prefixes+=("$course_toolchains/sycl")
}

# has_file GLOB: absolute, or under one of the prefixes.
has_file() {
    local IFS='' prefix path
    for prefix in "${prefixes[@]}"; do
        [[ -n $prefix ]] || continue
        [[ $1 != /* ]] || prefix=
        for path in "$prefix"/$1; do
            [[ ! -e $path ]] || return 0
        done
    done
    return 1
}

# has_command NAME[>=MAJOR.MINOR]
has_command() {
    local name=${1%>=*} least=${1#*>=}
    command -v -- "$name" >/dev/null || [[ -e $course_toolchains/sycl/.ready &&
        -x $course_toolchains/sycl/bin/$name ]] || return 1
    [[ $1 == *'>='* ]] || return 0
    [[ $("$name" --version 2>/dev/null) =~ \ ([0-9]+)\.([0-9]+) ]] &&
        ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= ${least%.*} * 1000 + ${least#*.}))
}

# is_present PROOF: the first column of a list. An alternative without a kind keeps the last one.
is_present() {
    local alternatives proof kind=
    IFS='|' read -ra alternatives <<<"$1"
    for proof in "${alternatives[@]}"; do
        [[ $proof != *:* ]] || kind=${proof%%:*}
        proof=${proof#*:}
        case $kind in
        command) has_command "$proof" && return ;;
        header) { has_file "include/$proof" || has_file "include/*-linux-gnu/$proof"; } && return ;;
        file) has_file "$proof" && return ;;
        tex) kpsewhich "$proof" >/dev/null 2>&1 && return ;;
        compiles) choose_compilers && return ;;
        *) die "'$1' in $here/packages must start with command:, header:, file:, tex: or compiles:" ;;
        esac
    done
    return 1
}

# read_missing GROUP: sets `lacking` to the proofs that fail, and `apt_packages` and
# `conda_packages` to what supplies them. `losses` has the text of each of those lines that has one.
# After an interrupted install files prove nothing, as a package may be half unpacked, so the whole
# group counts as missing.
read_missing() {
    local line proof apt conda loss names gcc='' prefixes
    lacking=() losses=() apt_packages=() conda_packages=()
    find_prefixes
    while IFS= read -r line || [[ -n $line ]]; do
        line=${line%%#*}
        if [[ $line == *'{gcc}'* ]]; then
            gcc=${gcc:-$(g++ -dumpversion 2>/dev/null || echo N)}
            line=${line//'{gcc}'/${gcc%%.*}}
        fi
        read -r proof apt conda loss <<<"$line"
        [[ -n $proof ]] || continue
        if [[ -e $course_toolchains/$1.unfinished ]] || ! is_present "$proof"; then
            proof=${proof%%|*}
            lacking+=("${proof#*:}")
            [[ -z $loss ]] || losses+=("${proof#*:} is not installed. $loss")
            IFS=, read -ra names <<<"${apt#-}"
            [[ " ${apt_packages[*]} " == *" ${names[*]} "* ]] || apt_packages+=("${names[@]}")
            IFS=, read -ra names <<<"${conda#-}"
            conda_packages+=("${names[@]}")
        fi
    done <"$here/packages/$1.txt"
}

is_complete() {
    read_missing "$1"
    ((${#lacking[@]} == 0))
}
