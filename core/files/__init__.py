"""What the user may do to photos' files: copy them, trash them and bring them back."""
