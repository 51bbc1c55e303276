#!/bin/bash
# Stands in for whichever of a Pi's commands it is called as. The Pi's state is the files in $STATE, and each
# call that would change it is added to $STATE/changes.
name=${0##*/}
changed() { echo "$name $*" >>"$STATE/changes"; }
has() { grep -qx -- "$2" "$STATE/$1"; }
drop() { sed -i "/^$2\$/d" "$STATE/$1"; }

case "$name $*" in
"id -u") cat "$STATE/caller" ;;
"id -u root") echo 0 ;;
"id -u "*) has users "$2" && echo 1000 ;;
"id -nG "*) sed -n "s/^$2 //p" "$STATE/members" | tr '\n' ' ' ;;
"getent group "*) has groups "$2" ;;
"usermod -aG "*) changed "$@" && echo "$3 $2" >>"$STATE/members" ;;
"hostname -s") echo table ;;
"dpkg --print-architecture") cat "$STATE/architecture" ;;
"dpkg-query -W "*) has packages "${!#}" && echo installed ;;
"apt-get update") changed "$@" ;;
"apt-get install "*) changed "$@" && printf '%s\n' "${@:2}" >>"$STATE/packages" ;;
"raspi-config nonint get_spi") cat "$STATE/spi" ;;
"raspi-config nonint do_spi "*) changed "$@" && echo "$3" >"$STATE/spi" ;;
"systemctl is-enabled --quiet "*) has enabled "$3" ;;
"systemctl is-active --quiet "*) has active "$3" ;;
"systemctl daemon-reload") changed "$@" ;;
"systemctl enable "*) changed "$@" && echo "$2" >>"$STATE/enabled" ;;
"systemctl restart "*) changed "$@" && drop active "$2" && echo "$2" >>"$STATE/active" ;;
"systemctl disable --now "*) changed "$@" && drop enabled "$3" && drop active "$3" ;;
"nmcli radio wifi") cat "$STATE/radio" ;;
"nmcli -t -f TYPE,DEVICE,STATE,CONNECTION device") cat "$STATE/devices" ;;
"nmcli -t -f TYPE,NAME connection show") cat "$STATE/profiles" ;;
"nmcli connection down "*) changed "$@" && echo "wifi:wlan0:disconnected:" >"$STATE/devices" ;;
"nmcli connection "*) changed "$@" ;;
"iw dev wlan0 station dump") cat "$STATE/phones" ;;
"sleep "*) if [[ -s $STATE/devices_later ]]; then cp "$STATE/devices_later" "$STATE/devices"; fi ;;
"sync "*) ;;
"python3 --version") cat "$STATE/python" ;;
"python3 -I -c import numpy"*) has packages python3-numpy && cat "$STATE/numpy" ;;
"python3 -I -m venv "*) changed "$@" && mkdir -p "${!#}/bin" && ln -sf "$0" "${!#}/bin/python" ;;
"python -I -m pip install "*) changed "$@" && ! has failing pip && install /dev/null "${0%/*}/referee" ;;
"python -I -c import picamera2"*) ! has failing import ;;
"runuser --user "*" -m referee.vision") changed "$@" && ! has failing compile ;;
*)
    changed "was not expected:" "$@"
    exit 99
    ;;
esac
