"""The appliance: turn flow, screens, buttons, journal, mock hardware and the command line."""
