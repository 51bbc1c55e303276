"""The words every layer shares: pieces, markings, measurements, the camera and the table file."""
