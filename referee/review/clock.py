"""Times as a video player shows them."""


def clock(t: float) -> str:
    """Minutes and seconds to a tenth, such as 12:03.5."""
    minutes, tenths = divmod(round(max(t, 0.0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
