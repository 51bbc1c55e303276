"""The devices at the table: `camera/`, `voice/`, `lights/` and `controls/`.

Each stands alone, and its `__init__` says where to start. Play goes on without any of them but the camera.
"""
