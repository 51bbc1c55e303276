"""Where the camera is in each frame, and the plan view that it gives of the table."""
