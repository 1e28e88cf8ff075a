// Linux declares these, and code that was written there counts on them.
#pragma once

typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
