#!/bin/sh
# Runs each minute. Starts the hotspot when there is no other network, and drops it when nobody uses it.
set -eu
state=${RUNTIME_DIRECTORY:-/run/dicetray-hotspot}
minutes=5 # to wait for a network that was there to come back, and for a phone to join the hotspot

has_waited() {
    echo >>"$state/minutes"
    [ "$(wc -l <"$state/minutes")" -ge "$minutes" ]
}
restart_waiting() { rm -f "$state/minutes"; }
ask() { LC_ALL=C nmcli --terse --fields "$@"; }

devices=$(ask TYPE,STATE,DEVICE,CONNECTION device status)
radio=$(echo "$devices" | sed -n 's/^wifi:connected[^:]*:\([^:]*\):dicetray-hotspot$/\1/p')
if [ -n "$radio" ]; then
    # The radio cannot look for a known network while it is an access point.
    known=$(ask TYPE,NAME connection show | grep '^802-11-wireless:' | grep -v ':dicetray-hotspot$' || true)
    joined=$(iw dev "$radio" station dump || echo unknown)
    if [ -z "$known" ] || [ -n "$joined" ]; then
        restart_waiting
    elif has_waited; then
        restart_waiting
        rm -f "$state/network-seen"
        nmcli connection down id dicetray-hotspot
    fi
elif echo "$devices" | grep -Eq '^(wifi|ethernet):connected'; then
    restart_waiting
    touch "$state/network-seen"
# A cable with nothing behind it is "connecting" for ever, so only Wi-Fi is given that time.
elif ! echo "$devices" | grep -q '^wifi:connecting' && { [ ! -e "$state/network-seen" ] || has_waited; }; then
    restart_waiting
    nmcli connection up id dicetray-hotspot
fi
