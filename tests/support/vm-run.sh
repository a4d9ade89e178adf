#!/usr/bin/env bash
# vm-run.sh FOLDER COMMAND...: runs the command as root on the kernel that vm-build.sh made there, and ends
# with its status. The guest sees this machine's files, read-only, has no network, and finds its modules in
# /run/modules. It is emulated, so it says nothing about speed.
set -euo pipefail
folder=$1
shift
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
printf '%q ' "$@" >"$out/command"
qemu-system-x86_64 -accel tcg -cpu Nehalem -smp 1 -m 2G -nodefaults -nic none -display none -serial stdio -no-reboot \
    -kernel "$folder/vmlinuz" -initrd "$folder/initrd.cpio" \
    -append 'console=ttyS0 quiet loglevel=3 panic=-1 mitigations=off' \
    -virtfs local,path=/,mount_tag=root,security_model=none,readonly=on,multidevs=remap \
    -virtfs "local,path=$out,mount_tag=out,security_model=none" </dev/null
exit "$(cat "$out/status")"
