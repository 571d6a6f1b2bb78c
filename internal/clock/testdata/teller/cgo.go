package main

// #include <time.h>
// static long now(void) { struct timespec t; clock_gettime(CLOCK_REALTIME, &t); return t.tv_sec; }
import "C"

import "os"

func init() {
	if len(os.Args) > 1 {
		now = func() int64 { return int64(C.now()) }
	}
}
