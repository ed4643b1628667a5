from device.storage.backups.making import back_up
from device.storage.backups.restoring import restore_backup

__all__ = ["back_up", "restore_backup"]
