"""Everything that is kept on disk about matches, and the settings. Start at `repository`."""
