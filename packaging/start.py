"""Where both frozen programs begin.

PyInstaller points the environment at the bundle's libraries. That is undone here, and not for each child, because Qt
also starts programs: the browser and the file manager.
"""

import ctypes
import os
import sys

from meshwright.__main__ import main
from meshwright_bridge.api.processes import BUNDLE

for name in [name for name in os.environ if name.startswith("_PYI_") or name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH")]:
    del os.environ[name]  # Qt also has these folders from a qt.conf.

if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)  # This process's loader has read it already.
    if users_own := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = users_own
elif sys.platform == "win32":
    # Children inherit the folder of SetDllDirectory, and not those of add_dll_directory.
    os.add_dll_directory(BUNDLE)
    ctypes.windll.kernel32.SetDllDirectoryW(None)

sys.exit(main())
