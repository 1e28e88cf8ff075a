// The options of NVIDIA's samples, written -name or -name=value.
#pragma once
#pragma clang system_header

#include <stdlib.h>
#include <string.h>

#define EXIT_WAIVED 2

static inline const char* gputui_option(int argc, const char** argv, const char* name) {
    for (int i = 1; i < argc; ++i) {
        const char* word = argv[i] + strspn(argv[i], "-");
        size_t length = strcspn(word, "=");
        if (length == strlen(name) && !strncmp(word, name, length)) return word + length + (word[length] == '=');
    }
    return NULL;
}

static inline int checkCmdLineFlag(int argc, const char** argv, const char* name) {
    return !!gputui_option(argc, argv, name);
}

static inline float getCmdLineArgumentFloat(int argc, const char** argv, const char* name) {
    const char* value = gputui_option(argc, argv, name);
    return value ? atof(value) : 0;
}

static inline int getCmdLineArgumentInt(int argc, const char** argv, const char* name) {
    const char* value = gputui_option(argc, argv, name);
    return value ? atoi(value) : 0;
}

static inline int getCmdLineArgumentString(int argc, const char** argv, const char* name, char** value) {
    return !!(*value = (char*)gputui_option(argc, argv, name));
}
