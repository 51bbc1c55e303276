"""The picture of a call. Start at `call_picture`.

`exhibit` chooses the frame, `rectify` shows it from straight above, and `marks` draws on a `canvas` over it.
"""
