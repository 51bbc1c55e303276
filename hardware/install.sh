#!/bin/bash
# Installs or upgrades the referee as a service on Raspberry Pi OS. Each step does only what is not yet done.
set -euo pipefail
umask 022
export LC_ALL=C

USAGE="Usage: sudo hardware/install.sh [--user NAME] [--hotspot | --no-hotspot]
       sudo hardware/install.sh --uninstall

  --user NAME    Who the referee runs as. By default, as before, or else whoever ran sudo.
  --hotspot      Offer a Wi-Fi network of its own whenever no known one is in range.
  --no-hotspot   Stop doing so.
  --uninstall    Remove the program and its services. Matches, the table and flags are kept."

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
CLONE=$(dirname "$HERE")
# The tests install under a folder of their own.
ROOT=${REFEREE_ROOT:-}
PYTHON=$ROOT/usr/bin/python3
PROGRAM=$ROOT/opt/subbuteo-referee
COMMAND=$ROOT/usr/local/bin/referee
UNITS=$ROOT/etc/systemd/system
FLAGS=$ROOT/etc/default/referee
PROFILE=$ROOT/etc/NetworkManager/system-connections/referee-hotspot.nmconnection

PACKAGES=(python3-venv python3-numpy python3-picamera2 python3-lgpio python3-spidev
    libportaudio2 avahi-daemon fonts-dejavu-core fonts-wqy-microhei)
HOTSPOT_PACKAGES=(dnsmasq-base iw)
DEVICE_GROUPS=(video render audio gpio spi input)

user='' hotspot='' uninstalling='' must_restart=''

fail() {
    echo "$1" >&2
    exit 2
}

read_flags() {
    while (($#)); do
        case $1 in
        --user)
            user=${2:-}
            [[ -n $user ]] || fail "--user needs a name."
            shift
            ;;
        --hotspot) hotspot=on ;;
        --no-hotspot) hotspot=off ;;
        --uninstall) uninstalling=yes ;;
        -h | --help) echo "$USAGE" && exit 0 ;;
        *) fail "There is no flag $1."$'\n'"$USAGE" ;;
        esac
        shift
    done
}

check_system() {
    local release
    release=$(sed -n 's/^VERSION_CODENAME=//p' "$ROOT/etc/os-release" 2>/dev/null || true)
    if [[ ! $release =~ ^(bookworm|trixie)$ ]] || ! command -v raspi-config >/dev/null; then
        fail "This is for Raspberry Pi OS Bookworm or Trixie. Elsewhere, install with: pip install ."
    fi
    # Not uname: the 32-bit system runs a 64-bit kernel too.
    [[ $(dpkg --print-architecture) == arm64 ]] || fail "The referee needs the 64-bit Raspberry Pi OS."
    if [[ $hotspot == on ]] && ! systemctl is-active --quiet NetworkManager; then
        fail "The hotspot needs NetworkManager, which is not running. Leave out --hotspot."
    fi
}

installed_user() { sed -n 's/^User=//p' "$UNITS/referee.service" 2>/dev/null || true; }

choose_user() {
    local number
    user=${user:-$(installed_user)}
    user=${user:-${SUDO_USER:-root}}
    if [[ ! $user =~ ^[A-Za-z_][A-Za-z0-9_.-]*$ ]] || ! number=$(id -u "$user" 2>/dev/null); then
        fail "There is no user called $user."
    fi
    ((number != 0)) || fail "The referee does not run as root. Name an ordinary user with --user."
}

# Writes standard input to a file, whole or not at all, and notes in `wrote` whether that changed it.
put() {
    local mode=$1 path=$2 content
    content=$(cat)
    wrote=''
    if [[ -f $path && $(<"$path") == "$content" ]]; then return; fi
    mkdir -p "$(dirname "$path")"
    (umask 077 && printf '%s\n' "$content" >"$path.new")
    chmod "$mode" "$path.new"
    mv "$path.new" "$path"
    wrote=yes
}

link() {
    if [[ $(readlink "$2") == "$1" ]]; then return; fi
    mkdir -p "$(dirname "$2")"
    ln -sfn "$1" "$2.new"
    mv -T "$2.new" "$2"
}

install_packages() {
    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then return; fi
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

allow_devices() {
    local group
    for group in "${DEVICE_GROUPS[@]}"; do
        if getent group "$group" >/dev/null && [[ " $(id -nG "$user") " != *" $group "* ]]; then
            usermod -aG "$group" "$user"
            must_restart=yes
        fi
    done
    # raspi-config answers 0 for on.
    if [[ $(raspi-config nonint get_spi) != 0 ]]; then
        raspi-config nonint do_spi 0
        must_restart=yes
    fi
}

fingerprint() {
    {
        "$PYTHON" --version
        echo "$1"
        cd "$CLONE"
        find pyproject.toml referee sample_footage -type f ! -name '*.pyc' -print0 | sort -z | xargs -0 sha256sum
    } | sha256sum | cut -c 1-12
}

# Each version is built beside the last, so one that fails to build leaves a referee that works.
install_program() {
    local numpy version
    numpy=$("$PYTHON" -I -c 'import numpy; print(numpy.__version__)')
    version=venv-$(fingerprint "$numpy")
    if [[ $(readlink "$PROGRAM/current") != "$version" ]]; then
        echo "Building the referee, with numpy held at $numpy. This takes a few minutes."
        if ! build "$PROGRAM/$version" "$numpy"; then
            rm -rf "${PROGRAM:?}/$version"
            fail "The referee could not be built: see above. Any earlier version is still in place."
        fi
        # A Pi is often switched off at the wall.
        sync -f "$PROGRAM"
        link "$version" "$PROGRAM/current"
        must_restart=yes
    fi
    link "$PROGRAM/current/bin/referee" "$COMMAND"
}

# picamera2 comes from apt, and cannot be imported beside any numpy but the one that it was built for.
build() {
    "$PYTHON" -I -m venv --clear --system-site-packages "$1" &&
        "$1/bin/python" -I -m pip install --prefer-binary "numpy==$2" "${CLONE}[listen]" &&
        "$1/bin/python" -I -c 'import picamera2, referee.cli.live' &&
        compile_vision "$1"
}

# As the user, since Numba reads machine code only from a folder to which it could write: here, ~/.cache/numba.
compile_vision() { runuser --user "$user" -- "$1/bin/python" -I -m referee.vision; }

install_service() {
    local unit old
    [[ -e $FLAGS ]] || put 644 "$FLAGS" <"$HERE/referee.default"
    unit=$(<"$HERE/referee.service")
    put 644 "$UNITS/referee.service" <<<"${unit//@USER@/$user}"
    if [[ -n $wrote ]]; then
        systemctl daemon-reload
        must_restart=yes
    fi
    systemctl is-enabled --quiet referee || systemctl enable referee
    # An old version is still there if the last upgrade was cut short, and may be the one that is running.
    mapfile -t old < <(find "$PROGRAM" -maxdepth 1 -name 'venv-*' ! -name "$(readlink "$PROGRAM/current")")
    if [[ -n $must_restart ]] || ((${#old[@]})) || ! systemctl is-active --quiet referee; then
        systemctl restart referee
    fi
    rm -rf "${old[@]}"
}

# Sixty bits, in characters that cannot be mistaken for one another.
new_password() { head -c 4096 /dev/urandom | tr -dc 'a-km-np-z2-9' | cut -c 1-12; }

# Nothing here starts the hotspot or touches the connection in use, which may be carrying this session.
install_hotspot() {
    local profile unit
    install_packages "${HOTSPOT_PACKAGES[@]}"
    if [[ ! -e $PROFILE ]]; then
        profile=$(<"$HERE/hotspot/referee-hotspot.nmconnection")
        profile=${profile//@UUID@/$(</proc/sys/kernel/random/uuid)}
        profile=${profile//@NAME@/$(hostname -s | cut -c 1-32)}
        profile=${profile//@PASSWORD@/$(new_password)}
    else
        profile=$(<"$PROFILE")
    fi
    # With protected management frames, a Pi's Wi-Fi may fail to start a network or to admit a phone. 1 is off.
    grep -q '^pmf=' <<<"$profile" || profile=${profile/'[wifi-security]'/$'[wifi-security]\npmf=1'}
    put 600 "$PROFILE" <<<"$profile"
    if [[ -n $wrote ]]; then nmcli connection load "$PROFILE"; fi
    put 755 "$PROGRAM/hotspot.sh" <"$HERE/hotspot/hotspot.sh"
    for unit in referee-hotspot.{service,timer}; do
        put 644 "$UNITS/$unit" <"$HERE/hotspot/$unit"
        if [[ -n $wrote ]]; then systemctl daemon-reload; fi
    done
    systemctl is-enabled --quiet referee-hotspot.timer || systemctl enable referee-hotspot.timer
}

has_hotspot() { [[ -e $UNITS/referee-hotspot.timer ]]; }

# NetworkManager is not told, so a hotspot that is carrying this session lasts until the next boot.
remove_hotspot() {
    if has_hotspot; then
        systemctl disable --now referee-hotspot.timer
        rm -f "$UNITS"/referee-hotspot.{service,timer}
        systemctl daemon-reload
    fi
    rm -f "$PROFILE" "$PROGRAM/hotspot.sh"
}

uninstall() {
    remove_hotspot
    if [[ -e $UNITS/referee.service ]]; then
        systemctl disable --now referee
        rm "$UNITS/referee.service"
        systemctl daemon-reload
    fi
    if [[ $(readlink "$COMMAND") == "$PROGRAM"/* ]]; then rm "$COMMAND"; fi
    rm -rf "$PROGRAM"
    echo "The referee is removed. Its matches are kept, by default in ~/.local/share/subbuteo-referee,"
    echo "and so are its flags, in /etc/default/referee."
}

sum_up() {
    local port
    port=$(sed -nE 's/^REFEREE_FLAGS=.*--port[ =]+([0-9]+).*/\1/p' "$FLAGS")
    echo
    echo "The referee is installed, and starts at every boot. On a phone, open"
    echo "    http://$(hostname -s).local:${port:-8300}"
    if ! has_hotspot; then return; fi
    echo "From the next boot, where no known Wi-Fi is in range, join"
    echo "    network:  $(sed -n 's/^ssid=//p' "$PROFILE")"
    echo "    password: $(sed -n 's/^psk=//p' "$PROFILE")"
    echo "and open http://10.42.0.1:${port:-8300}"
    if [[ $(nmcli radio wifi) != enabled ]]; then
        echo "The Wi-Fi is off, so there will be no hotspot yet. Set its country with: sudo raspi-config"
    fi
}

main() {
    read_flags "$@"
    (($(id -u) == 0)) || fail "Run this with sudo."
    if [[ -n $uninstalling ]]; then
        uninstall
        return
    fi
    check_system
    choose_user
    install_packages "${PACKAGES[@]}"
    allow_devices
    install_program
    install_service
    if [[ $hotspot == off ]]; then
        remove_hotspot
    elif [[ $hotspot == on ]] || has_hotspot; then
        install_hotspot
    fi
    sum_up
}

main "$@"
