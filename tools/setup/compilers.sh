# shellcheck shell=bash disable=SC2154  # `here` and `course_*` come from the sourcing script
# Chooses an nvcc and a host compiler that work together, by compiling probe.cu with each pair.
# The choice is written to .toolchains/compilers, which environment.sh and CMake read.

# Prints the full path of each program that exists, once.
print_programs() {
    local name path seen=$'\n'
    for name in "$@"; do
        path=$(type -P -- "$name") || continue
        [[ -x $path && $seen != *$'\n'"$path"$'\n'* ]] || continue
        seen+=$path$'\n'
        echo "$path"
    done
}

# The user's own come first. The last choice is next, so a shell with a shorter PATH keeps it.
list_nvccs() {
    local on_path
    [[ -z $course_conda ]] || { print_programs "$course_conda/bin/nvcc" && return; }
    mapfile -t on_path < <(type -aP nvcc)
    print_programs "${CUDAToolkit_ROOT:+$CUDAToolkit_ROOT/bin/nvcc}" "${on_path[@]}" "$course_nvcc" \
        "$course_toolchains/cuda/bin/nvcc" "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc"
}

list_hosts() {
    [[ -z $course_conda ]] || { print_programs "$CXX" && return; }
    print_programs "${CUDAHOSTCXX:-}" "${NVCC_CCBIN:-}" "${CXX:-}" g++ g++-{20..11} "$course_nvcc_host"
}

# probe NVCC HOST: sets `report` to the file that holds nvcc's messages. The result is kept until
# one of the two compilers or the C library changes.
probe() {
    local key scratch status=0
    read -r key _ < <(stat -Lc '%n %s %Y' -- "$1" "$2" /usr/include/math.h 2>&1 | cksum)
    report=$course_toolchains/probes/$key
    [[ ! -e $report.works ]] || return 0
    [[ ! -e $report ]] || return 1
    mkdir -p -- "${report%/*}" && scratch=$(mktemp -d) || return
    if has_command "$1>=12.0"; then
        LC_ALL=C "$1" -ccbin "$2" -std=c++17 -arch=sm_75 "$here/probe.cu" -o "$scratch/probe" \
            </dev/null >"$scratch/log" 2>&1 || status=1
    else
        echo "error: the course needs CUDA 12.0 or later" >"$scratch/log"
        status=1
    fi
    if ((status == 0)); then : >"$report.works"; else cp -- "$scratch/log" "$report"; fi
    rm -rf -- "$scratch"
    return $status
}

# Succeeds if a pair works. Otherwise `refusals` says why each nvcc failed, and `newest_gxx` is the
# newest g++ that one of them would accept, if that was its complaint.
choose_compilers() {
    local nvccs hosts nvcc host report reason reports=() record=$course_toolchains/compilers
    refusals=() newest_gxx=''
    mapfile -t nvccs < <(list_nvccs)
    mapfile -t hosts < <(list_hosts)
    for nvcc in "${nvccs[@]}"; do
        for host in "${hosts[@]}"; do
            if probe "$nvcc" "$host"; then
                [[ -e $record && $(<"$record") == "$nvcc"$'\n'"$host" ]] && return
                printf '%s\n' "$nvcc" "$host" >"$record.$$" && mv -- "$record.$$" "$record"
                return
            fi
            reports+=("$report")
            [[ $host == "${hosts[0]}" ]] || continue
            reason=$(grep -am1 -iE 'error|fatal' "$report" || cat -- "$report")
            refusals+=("$nvcc with $host: ${reason#*error: }")
            [[ ! $reason =~ later\ than\ ([0-9]+) ]] || newest_gxx=${newest_gxx:-${BASH_REMATCH[1]}}
        done
    done
    # The cause may have been a full disk, so the next attempt compiles again.
    rm -f -- "${reports[@]}"
    return 1
}
