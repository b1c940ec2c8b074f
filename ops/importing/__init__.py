"""The client side of `graphmem import`: reading a source, planning and sending."""
