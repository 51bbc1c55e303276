"""The page: a server on the players' own network that shows the match and takes their word. See `server`."""
