"""Groups faces into people, and applies the user's names and corrections."""
