"""The serial link to the tray's optional Pico: an LED ring, a buzzer and a second set of buttons."""
