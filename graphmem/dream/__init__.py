"""Drawing conclusions from beliefs. The graph picks the premises, and a model only words them."""
