"""The routes. One that draws, writes or waits is a plain function, and so runs off the event loop."""
