"""From one message to checked, explicit observations."""
