#!/bin/bash
# Offers the hotspot only while the Wi-Fi has nothing better to do. A timer runs this every few minutes.
set -euo pipefail
export LC_ALL=C

HOTSPOT=referee-hotspot
# Ten looks, two seconds apart: time for NetworkManager to scan and to start joining.
LOOKS=10

wifi() { nmcli -t -f TYPE,DEVICE,STATE,CONNECTION device | sed -n 's/^wifi://p' | sed -n 1p; }

knows_a_network() {
    local profiles
    profiles=$(nmcli -t -f TYPE,NAME connection show | grep -vx "802-11-wireless:$HOTSPOT" || true)
    grep -q '^802-11-wireless:' <<<"$profiles"
}

IFS=: read -r device _ connection <<<"$(wifi)"
if [[ -z $device ]]; then
    echo "There is no Wi-Fi device." >&2
    exit 1
fi

if [[ $connection == "$HOTSPOT" ]]; then
    phones=$(iw dev "$device" station dump)
    if [[ -n $phones ]] || ! knows_a_network; then exit 0; fi
    # Nobody is on it, so look again. After a power cut, the home router is often slower than the Pi.
    nmcli connection down "$HOTSPOT"
fi

if knows_a_network; then
    for ((look = 0; look < LOOKS; look++)); do
        IFS=: read -r _ state _ <<<"$(wifi)"
        # Connected, or connecting.
        if [[ $state == connect* ]]; then exit 0; fi
        sleep 2
    done
fi
nmcli connection up "$HOTSPOT" ifname "$device"
