"""Which beliefs stand, worked out from what each observer heard. Nothing here does I/O."""
