#!/bin/sh
# The `dicetray` command on an installed tray: the service's own user, settings and data.
set -- env DICETRAY_CONFIG=/etc/dicetray/settings.toml DICETRAY_DATA=/var/lib/dicetray \
    /opt/dicetray/current/bin/dicetray "$@"
case $(id -un) in
dicetray) exec "$@" ;;
root) exec runuser -u dicetray -- "$@" ;;
*) exec sudo -u dicetray -- "$@" ;;
esac
