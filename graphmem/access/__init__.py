"""Keys, and how far each one reaches."""
