#!/usr/bin/env bash
# vm-build.sh FOLDER: makes a kernel and an initrd there, with the vivid test camera, ALSA's sequencer and v4l2loopback
# 0.12 and 0.15, from Debian's packages. It installs nothing and loads nothing on this machine.
set -euo pipefail
mkdir -p "$1"
exec 9>"$1/lock"
flock 9
made_by=$(cksum <"$0")
[ "$(cat "$1/made-by" 2>/dev/null)" != "$made_by" ] || exit 0
folder=$(realpath -- "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# shellcheck disable=SC2016  # These are apt's variables.
mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' | awk '$1 ~ /^[a-z]+$/ && !n++ { print $2 }')

# use_suite NAME: has `from_suite` read that release of Debian, through lists of its own.
use_suite() {
    mkdir -p "$1/lists/partial" "$1/none"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$1/sources.list"
    from_suite=(-o "Dir::Etc::sourcelist=$work/$1/sources.list" -o "Dir::Etc::sourceparts=$work/$1/none"
        -o "Dir::State::lists=$work/$1/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$work/$1"
        -o "APT::Sandbox::User=$(id -un)")
    apt-get "${from_suite[@]}" -qq update
}

use_suite trixie
apt-get "${from_suite[@]}" -qq download v4l2loopback-dkms
use_suite bookworm
kernel=$(apt-cache "${from_suite[@]}" depends linux-image-amd64 | sed -n 's/.*Depends: linux-image-//p')
common=${kernel%-amd64}-common
apt-get "${from_suite[@]}" -qq download v4l2loopback-dkms "linux-image-$kernel" "linux-headers-$kernel" \
    "linux-headers-$common" "linux-kbuild-$(cut -d. -f1,2 <<<"$kernel")"
for package in *.deb; do dpkg -x "$package" root; done

mkdir -p initrd/{bin,modules,host,proc,sys,dev}
cp /bin/busybox initrd/bin/
echo "include $work/root/usr/src/linux-headers-$common/Makefile" >"root/usr/src/linux-headers-$kernel/Makefile"
for version in 0.12 0.15; do
    source=$(echo "$work/root/usr/src/v4l2loopback-$version"*)
    make -s -C "root/usr/src/linux-headers-$kernel" M="$source" modules
    strip -g -o "initrd/modules/v4l2loopback-$version.ko" "$source/v4l2loopback.ko"
done

# add_module NAME: copies it after all that it depends on.
add_module() {
    local name=${1//_/-} file needed
    if grep -qsx -- "$name" initrd/modules/order; then return; fi
    file=$(find "root/lib/modules/$kernel" -name "${name//-/[-_]}.ko")
    for needed in $(grep -aoP -m1 '(?<![a-z_])depends=\K[^\x00]*' "$file" | tr , ' '); do add_module "$needed"; done
    cp "$file" "initrd/modules/$name.ko"
    echo "$name" >>initrd/modules/order
}
for module in virtio_pci 9pnet_virtio 9p snd-seq vivid; do add_module "$module"; done

cat >initrd/init <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
for module in $(grep -vx vivid /modules/order); do insmod "/modules/$module.ko"; done
options=trans=virtio,version=9p2000.L,msize=512000
mount -t 9p -o $options,ro,cache=loose root /host
for folder in proc sys dev; do mount --bind /$folder /host/$folder; done
mount -t tmpfs run /host/run
mount -t 9p -o $options out /host/mnt
cp -r /modules /host/run/modules
chroot /host /usr/bin/env -i PATH=/usr/sbin:/usr/bin HOME=/run TMPDIR=/run /bin/bash /mnt/command
echo $? >/host/mnt/status
sync
poweroff -f
INIT
chmod +x initrd/init
(cd initrd && find . | cpio -o -H newc --quiet) >"$folder/initrd.cpio"
cp "root/boot/vmlinuz-$kernel" "$folder/vmlinuz"
echo "$made_by" >"$folder/made-by"
