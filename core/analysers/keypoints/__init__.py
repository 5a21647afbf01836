"""Keypoints, the Fisher vector and global descriptors."""
