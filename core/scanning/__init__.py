"""Keeps the catalogue's list of files in line with the disks: walking, moves, missing files and watching."""
