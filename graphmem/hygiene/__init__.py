"""What is kept out of memory at the door: credentials and noise."""
