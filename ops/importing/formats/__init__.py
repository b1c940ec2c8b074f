"""A reader for each format. Each gives `Row`s."""
