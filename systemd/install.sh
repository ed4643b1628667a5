#!/bin/sh
# Installs or upgrades dicetray as a service that starts at power-on. Safe to run again.
#
#   sudo systemd/install.sh [--board bonnet|waveshare|loose] [--uninstall] [--root DIR]
#
# Settings (/etc/dicetray) and data (/var/lib/dicetray) are never changed or removed.
# --root works on another file tree, and then leaves the running system alone.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root='' board=bonnet uninstall=''

fail() {
    echo "install.sh: $1" >&2
    exit 2
}

while [ $# -gt 0 ]; do
    case $1 in
    --uninstall) uninstall=yes ;;
    --board) board=${2:-} && shift $(($# > 1)) ;;
    --root) root=$(cd "${2:?--root needs a folder}" && pwd) && shift ;;
    *) fail "unknown option $1; use --board NAME, --uninstall or --root DIR" ;;
    esac
    shift
done
case $board in bonnet | waveshare | loose) ;; *) fail "there is no board '$board'; use bonnet, waveshare or loose" ;; esac
[ "$(id -u)" = 0 ] || fail "this needs root; run it with sudo"
umask 022

home=$root/opt/dicetray
unit=$root/etc/systemd/system/dicetray.service
rule=$root/etc/udev/rules.d/70-dicetray.rules
command=$root/usr/local/bin/dicetray
settings=$root/etc/dicetray/settings.toml

live() { [ -z "$root" ] && [ -d /run/systemd/system ]; }

remove() {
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
}

# Built beside the one in use, so that an upgrade that fails leaves a tray that works.
install_program() {
    if [ "$(readlink "$home/current" 2>/dev/null)" = a ]; then new=b old=a; else new=a old=b; fi
    python3 -m venv --clear "$home/$new"
    "$home/$new/bin/pip" install --quiet --disable-pip-version-check --only-binary=lgpio "$here/..[pi]"
    "$home/$new/bin/dicetray" --version
    if live; then systemctl stop dicetray 2>/dev/null || true; fi
    ln -sfn "$new" "$home/current"
    rm -rf "${home:?}/$old" "$home/docs"
    cp -r "$here/../docs" "$home/docs"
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
    if [ ! -d "$root/var/lib/dicetray" ]; then
        mkdir -m 750 "$root/var/lib/dicetray"
        chown "$(awk -F: '$1 == "dicetray" { print $3 ":" $4 }' "$root/etc/passwd")" "$root/var/lib/dicetray"
    fi
    if [ ! -e "$settings" ]; then
        "$home/current/bin/dicetray" settings | sed -e 1d -e "s/^board = .*/board = \"$board\"/" >"$settings.new"
        mv "$settings.new" "$settings"
    fi
    install -D -m 644 "$here/dicetray.service" "$unit"
    install -D -m 644 "$here/70-dicetray.rules" "$rule"
    install -m 755 "$here/dicetray.sh" "$command"
    systemctl --root="$root/" --quiet enable dicetray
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
install_program
install_files
switch_buses_on
if live; then
    udevadm control --reload
    systemctl daemon-reload
    systemctl restart dicetray || fail "the tray did not start; run: sudo systemctl stop dicetray; dicetray doctor"
fi
echo "dicetray is installed, and starts at power-on. Its settings are in /etc/dicetray/settings.toml."
