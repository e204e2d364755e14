package gpu

/*
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

static int isLimited(int resource) {
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// OpenGL links the program to the C library, which reserves a stack of 8 MB and a malloc arena of 64 MB for every
// thread. Under ulimit -v or -d that soon leaves no room for the next thread, and Go then aborts. This runs before
// Go's first threads start.
__attribute__((constructor)) static void shrinkThreads(void) {
	const size_t stackBytes = 2 << 20; // threadBytes in internal/memory
	if (!isLimited(RLIMIT_AS) && !isLimited(RLIMIT_DATA)) return;
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
	pthread_attr_t attributes;
	if (pthread_attr_init(&attributes) != 0) return;
	pthread_attr_setstacksize(&attributes, stackBytes);
	pthread_setattr_default_np(&attributes);
	pthread_attr_destroy(&attributes);
}
*/
import "C"
