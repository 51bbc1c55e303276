"""What vision and events made of one moment of a video, in a picture and in words."""
