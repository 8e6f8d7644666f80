"""The few Windows calls that Python does not wrap. Elsewhere they do nothing."""

import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import struct
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateFileW.restype = wintypes.HANDLE
    _GENERIC_READ, _DELETE, _OPEN_EXISTING, _SHARING_VIOLATION = 0x80000000, 0x10000, 3, 32
    _FILE_RENAME_INFO_EX, _REPLACE_IF_EXISTS, _POSIX_SEMANTICS = 22, 1, 2

    def console_encoding() -> str | None:
        """The code page in which PowerShell reads a program's output."""
        code_page = _kernel32.GetConsoleOutputCP()
        return f"cp{code_page}" if code_page else None

    def is_held(path: Path) -> bool:
        """Whether some program has the file open, told by the error's number and not its text."""
        if handle := _open_alone(path, _GENERIC_READ):
            _kernel32.CloseHandle(handle)
            return False
        return ctypes.get_last_error() == _SHARING_VIOLATION

    def try_replace_under_readers(source: Path, target: Path) -> None:
        """Rename as POSIX does. NTFS allows it if all who have `target` open share its deletion."""
        if handle := _open_alone(source, _DELETE):
            name = str(target).encode("utf-16-le", "surrogatepass")
            head = struct.pack("IPI", _REPLACE_IF_EXISTS | _POSIX_SEMANTICS, 0, len(name))
            info = ctypes.create_string_buffer(head + name + bytes(2))
            _kernel32.SetFileInformationByHandle(handle, _FILE_RENAME_INFO_EX, info, len(info))
            _kernel32.CloseHandle(handle)

    def _open_alone(path: Path, access: int) -> wintypes.HANDLE | None:
        handle = _kernel32.CreateFileW(
            str(path), wintypes.DWORD(access), 0, None, _OPEN_EXISTING, 0, None
        )
        return None if handle == wintypes.HANDLE(-1).value else wintypes.HANDLE(handle)

else:

    def console_encoding() -> str | None:
        return None

    def is_held(path: Path) -> bool:
        return False

    def try_replace_under_readers(source: Path, target: Path) -> None:
        pass
