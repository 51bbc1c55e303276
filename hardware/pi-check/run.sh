#!/bin/bash
# Runs the real installer and the demo in Debian for 64-bit ARM, emulated, and compares the calls with this
# computer's. `make pi-check` runs it, and hardware/README.md says what it needs.
set -euo pipefail
export LC_ALL=C.UTF-8

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
CLONE=$(dirname "$(dirname "$HERE")")
ROOTS=${ROOTS:-/var/cache/subbuteo-referee}
# A Pi 5's processor. QEMU's own has instructions that no Pi has, and is slower.
export QEMU_CPU=${QEMU_CPU:-cortex-a76}

# Raspberry Pi OS Lite has these already.
BASE=ca-certificates,hostname,passwd,python3,systemd
# What python3-picamera2 brings from Debian. It matters: pip keeps any of them that is new enough.
CAMERA_NEEDS="python3-jsonschema, python3-libarchive-c, python3-numpy, python3-piexif, python3-pil, python3-prctl,
 python3-tqdm"

fail() {
    echo "$1" >&2
    exit 2
}

check_host() {
    local tool
    (($(id -u) == 0)) || fail "This makes and enters a system of its own, so it needs root."
    for tool in mmdebstrap arch-test dpkg-scanpackages; do
        command -v "$tool" >/dev/null || fail "Run: apt install mmdebstrap arch-test dpkg-dev qemu-user-static"
    done
    arch-test arm64 >/dev/null ||
        fail "This computer cannot run ARM programs. Install qemu-user-static, and register it with binfmt_misc."
}

# Where this computer gets Debian from. If that is nowhere, mmdebstrap has a default.
mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

make_root() {
    local mirror=${MIRROR:-$(mirror)}
    rm -rf --one-file-system "$root.new"
    mmdebstrap --variant=apt --architectures=arm64 --include="$BASE" \
        --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/'{doc,info,locale,man}'/*' \
        --aptopt='Acquire::Languages "none"' \
        --essential-hook="$(declare -f skip_compiling); skip_compiling \"\$1\"" \
        "$release" "$root.new" ${mirror:+"$mirror"}
    # No package may start its service.
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root.new/usr/sbin/policy-rc.d"
    chroot "$root.new" sh -ec 'groupadd --system gpio; groupadd --system spi; useradd --create-home player'
    add_stand_ins "$root.new"
    mv "$root.new" "$root"
}

# Emulated, compiling every module of every package takes longer than all the rest.
skip_compiling() {
    chroot "$1" dpkg-divert --quiet --local --no-rename --add /usr/bin/py3compile
    ln -s true "$1/usr/bin/py3compile"
}

# Raspberry Pi's own packages, in a repository for the installer to find. Each module that needs the
# hardware accepts anything. picamera2 itself is the real one, so that it is imported beside what pip chose.
add_stand_ins() {
    local repository=$1/srv/stand-ins modules=usr/lib/python3/dist-packages needs=$CAMERA_NEEDS module
    mkdir -p "$repository"/python3-{picamera2,lgpio}/{DEBIAN,"$modules"}
    "$bin/pip" install --quiet --no-deps --no-compile --target "$repository/python3-picamera2/$modules" \
        "picamera2==$PICAMERA2" videodev2
    for module in picamera2:{libcamera,pykms,simplejpeg,pidng/core,pidng/camdefs} lgpio:lgpio; do
        install -D -m 644 "$HERE/stand_in.py" "$repository/python3-${module%:*}/$modules/${module#*:}.py"
    done
    # PyAV brings two hundred packages, and Bookworm's is too old for pip to keep.
    [[ $release == bookworm ]] || needs+=", python3-av"
    pack "$repository" python3-picamera2 "$needs"
    pack "$repository" python3-lgpio python3
    (cd "$repository" && dpkg-scanpackages . >Packages 2>/dev/null)
    echo "deb [trusted=yes] file:/srv/stand-ins ./" >"$1/etc/apt/sources.list.d/stand-ins.list"
    # It says that SPI is on.
    printf '#!/bin/sh\necho 0\n' | install /dev/stdin "$1/usr/bin/raspi-config"
}

pack() {
    printf '%s\n' "Package: $2" "Version: 99" "Architecture: all" "Depends: $3" "Maintainer: nobody" \
        "Description: a stand-in" >"$1/$2/DEBIAN/control"
    dpkg-deb --build "$1/$2" "$1" >/dev/null
    rm -r "${1:?}/$2"
}

# The root reaches the network as this computer does. Pip's settings that name local folders stay behind.
share_network() {
    local key value
    cp --remove-destination /etc/resolv.conf /etc/hosts "$root/etc"
    apt-config dump Acquire::http::Proxy Acquire::https::Proxy >"$root/etc/apt/apt.conf.d/proxy"
    settings=()
    for key in {http,https,no}_proxy; do
        if [[ -n ${!key:-} ]]; then settings+=("$key=${!key}"); fi
    done
    for key in index-url proxy trusted-host cert; do
        value=$("$bin/pip" config get ":env:.$key" 2>/dev/null || "$bin/pip" config get "global.$key" 2>/dev/null) ||
            continue
        if [[ $key == cert ]]; then
            cp "$value" "$root/etc/pip.pem"
            value=/etc/pip.pem
        fi
        key=${key//-/_}
        settings+=("PIP_${key^^}=$value")
    done
}

# Only what git would keep, so that nothing built for this computer gets in.
copy_clone() {
    rm -rf "$root/home/player/clone"
    mkdir "$root/home/player/clone"
    git -C "$CLONE" -c safe.directory="$CLONE" ls-files -z --cached --others --exclude-standard |
        tar -C "$CLONE" --null --files-from - --ignore-failed-read -c | tar -C "$root/home/player/clone" -x
}

# Its mounts and its processes end with it.
inside() {
    unshare --pid --kill-child --mount-proc="$root/proc" chroot "$root" \
        env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 QEMU_CPU="$QEMU_CPU" \
        SYSTEMD_OFFLINE=1 PIP_COMPILE=0 "${settings[@]}" "$@"
}

main() {
    (($# == 2)) || fail "Run this as: make pi-check"
    bin=$1 release=$2 root=$ROOTS/$2
    [[ $release =~ ^(bookworm|trixie)$ ]] || fail "The releases are bookworm and trixie, not $release."
    check_host
    mkdir -p "$ROOTS"
    exec {lock}>"$root.lock"
    flock --nonblock "$lock" || fail "Another check is using $root."
    [[ -d $root ]] || make_root
    share_network
    copy_clone
    rm -rf "$root"/home/player/{here,there}
    # Now, while the clone is as it was copied.
    "$bin/referee" demo --out "$root/home/player/here" >/dev/null &
    inside /home/player/clone/hardware/install.sh --user player
    wait $!
    inside runuser --user player -- referee demo --out /home/player/there
    "$bin/python" "$HERE/same_calls.py" "$root"/home/player/{here,there}
    echo "The referee installs on $release for ARM, and makes the same calls there."
}

main "$@"
