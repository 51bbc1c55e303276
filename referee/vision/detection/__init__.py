"""Detection: what is in one frame.

`background` models the empty table, and `foreground` and `hands` find what covers it. `detector` fits a
piece's `appearance` near a given place, `subpixel` refines the fit, and `detection` is the result.
"""
