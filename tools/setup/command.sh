# shellcheck shell=bash disable=SC2034  # The sourcing script reads what this sets.
# What ./course and an installed `course` share: finding the command among the arguments.

# read_command ROOT ARGUMENT...
# Sets `command`, `help`, and `rest` to all but the command and --yes. Sets `program`, `groups` and
# `where` from the command's line in commands.txt. With no such line, the command line decides.
read_command() {
    local table=$1/tools/course/commands.txt i name cells
    shift
    command='' help='' rest=() program=course groups=(core cuda) where=workspace
    for ((i = 1; i <= $#; i++)); do
        case ${!i} in
        --) rest+=("${@:i}") && break ;;
        --yes) export COURSE_YES=1 && continue ;;
        -h | --help) help=1 ;;
        [!-]*) [[ -n $command ]] || { command=${!i} && continue; } ;;
        esac
        rest+=("${!i}")
    done
    while IFS='|' read -ra cells; do
        name=${cells[0]:-}
        [[ $name != '#'* && -n $command && ${name%% *} == "$command" ]] || continue
        program=${cells[1]// /} where=${cells[4]// /}
        read -ra groups <<<"${cells[2]}"
    done <"$table"
}
