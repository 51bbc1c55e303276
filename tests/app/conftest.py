from tests.app.dark import in_the_dark

__all__ = ["in_the_dark"]
