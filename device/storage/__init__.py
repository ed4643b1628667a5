"""Everything that the tray keeps in its data folder."""
