"""Named queries and numbered migrations. Data only."""
