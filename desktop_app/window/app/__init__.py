"""Starts the application and assembles the main window from its pages, menus and controllers."""
