/* The barrier's switch, which the thread library turns on for each collection. */
#include "runtime/value/barrier.h"

foster_barrier heap_barrier;
