from device.buttons import Edge, Pins, Presses

__all__ = ["Edge", "Pins", "Presses"]
