"""Creating and opening campaigns, and holding the open one."""
