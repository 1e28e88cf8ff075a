// The program's start and end. Its `exit` must not end the process, which has yet to send the profile.
#include "shim.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#endif

typedef struct Handler {
    void (*function)(void*);
    void* argument;
    struct Handler* next;
} Handler;

static Handler* _Atomic handlers;

int gputui_cxa_atexit(void (*function)(void*), void* argument, void* library) {
    Handler* handler = malloc(sizeof *handler);
    if (!handler) return -1;
    *handler = (Handler){function, argument, handlers};
    while (!atomic_compare_exchange_weak(&handlers, &handler->next, handler)) {}
    return 0;
}

static void call_plain(void* function) { ((void (*)(void))function)(); }

int gputui_atexit(void (*function)(void)) { return gputui_cxa_atexit(call_plain, (void*)function, NULL); }

_Noreturn void gputui_quick_exit(int status) {
    for (;;) gputui_call_from(NULL, "program_ended", (gputui_word[]){GPUTUI_WORDS(status)});  // It never returns.
}

_Noreturn void gputui_exit(int status) {
    for (Handler* handler; (handler = handlers);) {
        handlers = handler->next;
        handler->function(handler->argument);
    }
    fflush(NULL);
    gputui_quick_exit(status);
}

// Visual Studio programs end with system("pause"), which other systems would answer with "not found".
int gputui_system(const char* command) {
#ifndef _WIN32
    if (command && !strcasecmp(command, "pause")) return 0;
#endif
    return system(command);
}

// The program shares the C library with Python, which has set it up for itself.
static void set_up_c_library(char* name) {
#ifdef __GLIBC__
    program_invocation_name = program_invocation_short_name = name;  // A failed assert prints it.
#elif defined _WIN32
    for (int stream = 0; stream <= 2; stream++) _setmode(stream, _O_TEXT);  // Or each line read would end in \r.
    setlocale(LC_CTYPE, ".UTF8");  // Literals and arguments are UTF-8, whatever the console and fopen would assume.
#endif
}

typedef int Main(int argc, char** argv, char** environment);

EXPORT void gputui_run(void (**constructors)(void), Main* main_function, int argc, char** argv, char** environment) {
    set_up_c_library(argv[0]);
    gputui_watch_for_crashes();
    gputui_start_clock();
    while (*constructors) (*constructors++)();
    gputui_exit(main_function(argc, argv, environment));
}
