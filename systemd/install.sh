#!/bin/sh
# Installs or upgrades dicetray as a service that starts at power-on. Safe to run again.
#
#   sudo systemd/install.sh [OPTION...]
#
#   --board bonnet|waveshare|loose|none   the OLED and buttons; only a first install uses it
#   --page network|local                  who can open the page: phones too (a first install's default), or only the Pi
#   --hotspot, --no-hotspot               add or remove the tray's own Wi-Fi, for places that have none
#   --uninstall
#   --root DIR                            work on another file tree, and leave the running system alone
#
# An upgrade keeps the settings (/etc/dicetray) and the hotspot unless an option says otherwise.
# One that fails puts the old program back, with its settings and data. The data (/var/lib/dicetray) is never removed.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root='' board=bonnet page='' hotspot='' uninstall=''

fail() {
    echo "install.sh: $1" >&2
    exit 2
}

while [ $# -gt 0 ]; do
    case $1 in
    --uninstall) uninstall=yes ;;
    --board) board=${2:-} && shift $(($# > 1)) ;;
    --page) page=${2:-missing} && shift $(($# > 1)) ;;
    --hotspot) hotspot=yes ;;
    --no-hotspot) hotspot=no ;;
    --root) root=$(cd "${2:?--root needs a folder}" && pwd) && shift ;;
    *) fail "unknown option $1; use --board NAME, --page WHO, --hotspot, --no-hotspot, --uninstall or --root DIR" ;;
    esac
    shift
done
case $board in
bonnet | waveshare | loose | none) ;;
*) fail "there is no board '$board'; use bonnet, waveshare, loose or none" ;;
esac
case $page in '' | network | local) ;; *) fail "--page takes network or local" ;; esac
if [ "$hotspot" = yes ]; then
    [ "$page" != local ] || fail "a hotspot is for phones, which --page local shuts out; leave one of the two out"
    page=network
fi
[ "$(id -u)" = 0 ] || fail "this needs root; run it with sudo"
umask 022

home=$root/opt/dicetray
unit=$root/etc/systemd/system/dicetray.service
rule=$root/etc/udev/rules.d/70-dicetray.rules
command=$root/usr/local/bin/dicetray
settings=$root/etc/dicetray/settings.toml
data=$root/var/lib/dicetray
saved=$root/var/lib/dicetray-before-upgrade
units=$root/etc/systemd/system
profile=$root/etc/NetworkManager/system-connections/dicetray-hotspot.nmconnection
hotspot_details=$root/etc/dicetray/hotspot.json

live() { [ -z "$root" ] && [ -d /run/systemd/system ]; }

# As numbers, since the user may exist only under --root.
tray_ids() { awk -F: '$1 == "dicetray" { print $3 ":" $4 }' "$root/etc/passwd"; }

let_tray_read() { chown "0:$(tray_ids | cut -d: -f2)" "$1"; }

remove_hotspot() {
    if [ -e "$units/dicetray-hotspot.timer" ]; then
        if live; then systemctl stop dicetray-hotspot.timer; fi
        systemctl --root="$root/" --quiet disable dicetray-hotspot.timer
    fi
    rm -f "$units/dicetray-hotspot.timer" "$units/dicetray-hotspot.service" "$home/start-hotspot" "$hotspot_details"
    if [ -e "$profile" ]; then
        rm "$profile"
        if live; then nmcli connection reload; fi
    fi
}

remove() {
    remove_hotspot
    if live; then systemctl stop dicetray 2>/dev/null || true; fi
    if [ -e "$unit" ]; then systemctl --root="$root/" --quiet disable dicetray; fi
    rm -rf "$home" "$unit" "$rule" "$command"
    if live; then systemctl daemon-reload; fi
    echo "dicetray is removed. Its user, /etc/dicetray and /var/lib/dicetray are kept."
}

check_system() {
    [ "$(getconf LONG_BIT)" = 64 ] || fail "this system is 32-bit; write the 64-bit Raspberry Pi OS to the card"
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "Python 3.11 is needed; use Bookworm or later"
    if [ -z "$root" ] && ! python3 -c 'import ensurepip' 2>/dev/null; then
        apt-get update && apt-get install -y python3-venv
    fi
    if [ -z "$root" ] && [ "$hotspot" = yes ]; then
        command -v nmcli >/dev/null || fail "--hotspot needs NetworkManager, as Raspberry Pi OS has it from Bookworm on"
        # NetworkManager gives phones their addresses with it.
        [ -x /usr/sbin/dnsmasq ] || { apt-get update && apt-get install -y dnsmasq-base; }
    fi
    # It tells whether a phone has joined the hotspot.
    if [ -z "$root" ] && { [ "$hotspot" = yes ] || [ -e "$hotspot_details" ]; } && ! command -v iw >/dev/null; then
        apt-get update && apt-get install -y iw
    fi
}

# Built beside the one in use, which plays on meanwhile.
build_program() {
    if [ "$(readlink "$home/current" 2>/dev/null)" = a ]; then new=b old=a; else new=a old=b; fi
    python3 -m venv --clear "$home/$new"
    "$home/$new/bin/pip" install --quiet --disable-pip-version-check --only-binary=lgpio \
        --constraint "$here/constraints.txt" "$here/..[pi]"
    "$home/$new/bin/dicetray" --version
    "$home/$new/bin/dicetray" demo --fast >/dev/null || fail "the new program does not run; nothing was changed"
}

# The new program may convert the data when it starts, and the old one could not open it then.
save_old_tray() {
    if live; then systemctl stop dicetray 2>/dev/null || true; fi
    [ -e "$home/$old" ] || return 0
    trap start_old_tray EXIT
    rm -rf "$saved"
    mkdir -m 700 "$saved"
    if [ -e "$unit" ]; then cp -a "$unit" "$saved/unit"; fi
    if [ -e "$settings" ]; then cp -a "$settings" "$saved/settings"; fi
    if [ -e "$data" ]; then cp -a "$data/." "$saved/data"; fi
    trap put_old_tray_back EXIT
}

start_old_tray() {
    set +e
    if live; then systemctl daemon-reload && systemctl restart dicetray; fi
    rm -rf "$saved" "${home:?}/$new"
    echo "install.sh: the upgrade failed, and the old program is back in place" >&2
    exit 2
}

put_old_tray_back() {
    if live; then systemctl stop dicetray 2>/dev/null || true; fi
    ln -sfn "$old" "$home/current"
    if [ -e "$saved/unit" ]; then cp -a "$saved/unit" "$unit"; fi
    if [ -e "$saved/settings" ]; then cp -a "$saved/settings" "$settings"; fi
    if [ -e "$saved/data" ]; then
        find "$data/" -mindepth 1 -delete
        cp -a "$saved/data/." "$data"
    fi
    start_old_tray
}

drop_old_tray() {
    trap - EXIT
    rm -rf "$saved" "${home:?}/$old" "$home/docs"
    cp -r "$here/../docs" "$home/docs"
}

# With the tray's own editor, which keeps the owner's comments and spelling.
set_page() {
    "$home/current/bin/python" -I - "$settings" "$page" "$home" <<END
import sys
from pathlib import Path
from config.errors import ConfigError
from config.settings.store import open_store
from device.storage.data_folder import DataFolder
try:
    open_store(Path(sys.argv[1]), DataFolder(Path(sys.argv[3])).settings_changes).change({"page.listen": sys.argv[2]})
except ConfigError as error:
    sys.exit(f"install.sh: {error}")
END
    let_tray_read "$settings"
}

install_files() {
    mkdir -p "$root/etc/dicetray" "$root/var/lib" "$(dirname "$command")"
    # The service does not start if one of its groups is missing.
    systemd-sysusers --root="$root/" - <<END
u dicetray - "dicetray" /var/lib/dicetray
g gpio -
g i2c -
g spi -
g video -
g dialout -
m dicetray gpio
m dicetray i2c
m dicetray spi
m dicetray video
m dicetray dialout
END
    if [ ! -d "$data" ]; then
        mkdir -m 750 "$data"
        chown "$(tray_ids)" "$data"
    fi
    if [ ! -e "$settings" ]; then
        "$home/current/bin/dicetray" settings | sed -e 1d -e "s/^board = .*/board = \"$board\"/" >"$settings.new"
        mv "$settings.new" "$settings"
        page=${page:-network}
    fi
    if [ -n "$page" ]; then set_page; fi
    install -D -m 644 "$here/dicetray.service" "$unit"
    install -D -m 644 "$here/70-dicetray.rules" "$rule"
    install -m 755 "$here/dicetray.sh" "$command"
    systemctl --root="$root/" --quiet enable dicetray
}

# Without the letters and digits that look alike.
random_text() { LC_ALL=C tr -dc 'a-hjkmnp-z2-9' </dev/urandom 2>/dev/null | head -c "$1"; }

install_hotspot() {
    if [ ! -e "$profile" ] || [ ! -e "$hotspot_details" ]; then
        name=dicetray-$(random_text 4) password=$(random_text 14) address=10.42.0.1
        install -D -m 600 /dev/null "$profile" # NetworkManager ignores a profile that others can read
        sed -e "s/@UUID@/$(cat /proc/sys/kernel/random/uuid)/" -e "s/@NAME@/$name/" -e "s/@ADDRESS@/$address/" \
            -e "s/@PASSWORD@/$password/" "$here/hotspot.nmconnection" >"$profile"
        install -m 640 /dev/null "$hotspot_details"
        let_tray_read "$hotspot_details"
        printf '{"name": "%s", "password": "%s", "address": "%s"}\n' "$name" "$password" "$address" >"$hotspot_details"
    fi
    install -m 755 "$here/start-hotspot.sh" "$home/start-hotspot"
    install -m 644 "$here/dicetray-hotspot.service" "$here/dicetray-hotspot.timer" "$units"
    systemctl --root="$root/" --quiet enable dicetray-hotspot.timer
    if live; then
        nmcli connection reload
        systemctl daemon-reload
        systemctl start dicetray-hotspot.timer
    fi
}

# At the usual 100 kHz a frame takes 0.1 s; at 400 kHz a quarter of that.
switch_buses_on() {
    boot=$root/boot/firmware/config.txt
    if [ -z "$root" ] && command -v raspi-config >/dev/null; then
        raspi-config nonint do_i2c 0
        raspi-config nonint do_spi 0
    fi
    if [ -e "$boot" ] && ! grep -q '^[^#]*i2c.*baudrate' "$boot"; then
        printf '\n[all]\ndtparam=i2c_arm_baudrate=400000\n' >>"$boot"
        echo "Reboot once for the faster OLED."
    fi
}

if [ -n "$uninstall" ]; then
    remove
    exit
fi
check_system
build_program
trap 'exit 2' HUP INT TERM
save_old_tray
ln -sfn "$new" "$home/current"
install_files
if [ "$hotspot" = no ]; then
    remove_hotspot
elif [ "$hotspot" = yes ] || [ -e "$hotspot_details" ]; then
    install_hotspot
fi
if [ "$board" != none ]; then switch_buses_on; fi
if live; then
    udevadm control --reload
    systemctl daemon-reload
    systemctl restart dicetray || fail "the tray did not start; for the reason, run: journalctl -u dicetray"
fi
drop_old_tray
if live; then "$command" address || true; fi # it refuses if the page is switched off
echo "dicetray is installed, and starts at power-on. Its settings are in /etc/dicetray/settings.toml."
