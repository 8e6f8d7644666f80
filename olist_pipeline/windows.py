"""The few Windows calls that Python does not wrap. Elsewhere they do nothing."""

import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateFileW.restype = wintypes.HANDLE
    _GENERIC_READ, _OPEN_EXISTING, _SHARING_VIOLATION = wintypes.DWORD(0x80000000), 3, 32

    def console_code_page() -> int:
        """The one in which PowerShell reads a program's output; 0 without a console."""
        return int(_kernel32.GetConsoleOutputCP())

    def is_held(path: Path) -> bool:
        """Whether some program has the file open, told by the error's number and not its text."""
        handle = _kernel32.CreateFileW(str(path), _GENERIC_READ, 0, None, _OPEN_EXISTING, 0, None)
        if handle == wintypes.HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        _kernel32.CloseHandle(wintypes.HANDLE(handle))
        return False

else:

    def console_code_page() -> int:
        return 0

    def is_held(path: Path) -> bool:
        return False
