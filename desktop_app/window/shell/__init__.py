"""What every part of the window stands on: threads, theme, messages, menus, the desktop."""
