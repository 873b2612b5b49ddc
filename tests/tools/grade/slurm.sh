#!/usr/bin/env bash
# usage: tests/tools/grade/slurm.sh [grade] [check] [heat]      (default: all three)
# Starts a one-node Slurm, and runs ./course grade --slurm and docs/slurm/ on it. It needs root, and
# Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The daemons have a network and
# processes of their own: they reach nothing, touch no other Slurm, and end with this script.
set -euo pipefail

self=$(readlink -f -- "${BASH_SOURCE[0]}")
root=${self%/tests/tools/grade/*}
(($#)) || set -- grade check heat
if [[ -z ${COURSE_PRIVATE_SLURM:-} ]]; then
    for program in slurmctld slurmd sbatch munged ip; do
        command -v "$program" >/dev/null || { echo "skipped: needs $program" && exit 77; }
    done
    ((EUID == 0)) || { echo "skipped: needs root" && exit 77; }
    COURSE_PRIVATE_SLURM=1 exec unshare --net --uts --pid --mount-proc --kill-child "$self" "$@"
fi

work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 25 "$work"/*.log; rm -rf "$work"' EXIT
cd "$root"

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 600))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "waited in vain for $1"
        sleep 1
    done
}

is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
is_queued() { [[ -n $(squeue --noheader) ]]; }

start_slurm() {
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # getaddrinfo wants an address besides 127.0.0.1.
    chmod 755 "$work"
    mkdir "$work/state" "$work/spool"
    mungekey --create --keyfile "$work/munge.key"
    munged --force --key-file "$work/munge.key" --socket "$work/munge" --pid-file "$work/munge.pid" \
        --seed-file "$work/munge.seed" --log-file "$work/munge.txt"
    # The node claims what the examples ask for. Its GPUs are only files, so requests are
    # scheduled for real while the work runs on the CPU.
    for gpu in 0 1 2 3; do mknod "$work/gpu$gpu" c 1 3; done
    echo "Name=gpu File=$work/gpu[0-3]" >"$work/gres.conf"
    cat >"$work/slurm.conf" <<EOF
ClusterName=course
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$work/munge
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost CPUs=4 RealMemory=65536 Gres=gpu:4
PartitionName=course Nodes=localhost Default=YES State=UP
EOF
    export SLURM_CONF=$work/slurm.conf
    slurmctld -D >"$work/slurmctld.log" 2>&1 &
    slurmd -D >"$work/slurmd.log" 2>&1 &
    await "the node" is_idle
    sinfo --version
}

test_grade() {
    local answer=solutions/01-architecture/roofline/roofline.cpp out="$work/grades 100%j" grader
    mkdir -p "$work/class/"{ada,bob,"Zoë M",idle}
    cp "$answer" solutions/01-architecture/vector-add/vector-add.cu "$work/class/ada"
    sed 's/? 8 : 4/? 4 : 4/' "$answer" >"$work/class/bob/roofline.cpp"
    echo "#include \"$root/$answer\"" >"$work/class/Zoë M/roofline.cpp"
    printf 'vector-add 2\nroofline\n' >"$work/points.txt"
    local grade=(./course grade "$work/class" --out "$out" --points "$work/points.txt" --slurm)

    "${grade[@]}" --sbatch=--partition=absent >"$work/refused.log" 2>&1 && fail "a bad partition passed"
    grep -q 'sbatch failed.*partition' "$work/refused.log" || fail "sbatch's reason is not shown"

    # An array that is cancelled leaves no grade, rather than a 0.
    "${grade[@]}" --sbatch=--hold >"$work/cancelled.log" 2>&1 &
    grader=$!
    await "the array" is_queued
    scancel --partition course
    wait "$grader" && fail "a cancelled array gave status 0"
    grep -qx 'ada,,,0' "$out/grades.csv" || fail "a cancelled array gave grades"

    # One whose submitter is killed is collected by the next run, and not submitted again.
    "${grade[@]}" --slurm-tasks 3 --sbatch=--hold >"$work/killed.log" 2>&1 &
    grader=$!
    await "the array" is_queued
    (($(squeue --noheader --array | wc -l) == 3)) || fail "the array does not have 3 tasks"
    kill -KILL "$grader"
    wait "$grader" 2>/dev/null || true
    scontrol release "$(squeue --noheader --format=%F)"
    "${grade[@]}" 2>&1 | tee "$work/collected.log"
    grep -q '0 to grade now' "$work/collected.log" || fail "the array was submitted twice"
    diff - "$out/grades.csv" <<EOF
student,vector-add,roofline,total
Zoë M,0,0,0
ada,2,1,3
bob,0,0,0
idle,0,0,0
EOF

    # A late hand-in is the only work of the next array, which asks for a GPU if one is to be used.
    rm -r "$work/class/"{ada,bob,"Zoë M"}
    cp "$answer" "$work/class/idle"
    "${grade[@]}" --device both 2>&1 | tee "$work/late.log"
    grep -qx 'idle,0,1,1' "$out/grades.csv" || fail "the late hand-in was not graded"
    scontrol show job >"$work/jobs.txt"
    grep -q 'gpu:1' "$work/jobs.txt" || fail "no GPU was asked for"
}

# chapters/ may be solved or not: the job must end as the same check does here.
test_check() {
    local here=0 there=0
    ./course check vector-add >/dev/null 2>&1 || here=$?
    sbatch --wait --output="$work/check.log" docs/slurm/check.sbatch vector-add || there=$?
    grep -E '^(PASS|FAIL) +vector-add' "$work/check.log" || fail "check gave no verdict"
    ((here == there)) || fail "check gave status $here here and $there under Slurm"
}

test_heat() {
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl=self,vader # There is no other network.
    sbatch --wait --output="$work/heat.log" docs/slurm/heat-mpi.sbatch 257 513 37
    cat "$work/heat.log"
    (($(grep -c 'at end: 61.690485' "$work/heat.log") == 1)) || fail "heat gave a wrong result"
    grep -q '4 .*ranks' "$work/heat.log" || fail "heat did not run on 4 ranks"
}

start_slurm
for part in "$@"; do
    "test_$part"
    echo "passed: $part"
done
