#!/usr/bin/env bash
# compile-rdc.sh SOURCE OBJECT DEPFILE NVCC [FLAG...]
# Compiles relocatable device code and links it with the device runtime. The one object that
# results is for an ordinary linker, which takes libraries that nvcc would refuse.
set -euo pipefail

source_file=$1
object=$2
depfile=$3
shift 3

"$@" -rdc=true -c "$source_file" -o "$object.host.o" -MD -MF "$depfile"
"$@" -dlink "$object.host.o" -o "$object.device.o"
ld -r "$object.host.o" "$object.device.o" -o "$object"
