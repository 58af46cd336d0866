"""The Blender extension. Imports are late, so that the app can use `api` where there is no bpy."""


def register() -> None:
    from . import lifecycle

    lifecycle.register()


def unregister() -> None:
    from . import lifecycle

    lifecycle.unregister()
