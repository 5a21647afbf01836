"""What the user makes and keeps: taught concepts and saved searches."""
