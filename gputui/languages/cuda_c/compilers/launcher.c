// What an executable begins with on Windows, which has no `#!`.
#include <windows.h>
#include <stdio.h>

static const wchar_t python[] = {PYTHON, 0};
static wchar_t self[32768], command[65536];

int main(void) {
    const wchar_t* arguments = GetCommandLineW();
    for (int quoted = 0; *arguments && (quoted || (*arguments != ' ' && *arguments != '\t')); arguments++)
        quoted ^= *arguments == '"';
    GetModuleFileNameW(NULL, self, ARRAYSIZE(self));
    if (GetFileAttributesW(python) == INVALID_FILE_ATTRIBUTES)
        swprintf(command, ARRAYSIZE(command), L"gputui run -- \"%ls\"%ls", self, arguments);
    else
        swprintf(command, ARRAYSIZE(command), L"\"%ls\" -P -m gputui run -- \"%ls\"%ls", python, self, arguments);
    STARTUPINFOW startup = {sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status;
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        return fputs("This program needs gputui, which is not on the PATH.\n", stderr), 127;
    SetConsoleCtrlHandler(NULL, TRUE);  // Ctrl+c is the child's to act on.
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return status;
}
