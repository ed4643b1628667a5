"""Reserved for the serial link to a microcontroller. The tray does not drive one yet."""
