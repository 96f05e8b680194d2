// A host that loads the library named by its argument as a plug-in, uses it and unloads it, on a thread and twice.

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include <billet.h>

#define IN_LIBRARY(function) (__extension__(__typeof__(&function)) dlsym(library, #function))

static void *use(void *path) {
    void *library = dlopen(path, RTLD_NOW);
    billet_engine *engine;
    if (!library || IN_LIBRARY(billet_engine_new)(NULL, &engine)) abort();
    IN_LIBRARY(billet_engine_free)(engine);
    dlclose(library);
    return NULL;
}

int main(int count, char **arguments) {
    for (int round = 0; round < 2; round++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, use, arguments[count - 1]) || pthread_join(thread, NULL)) abort();
    }
    // ONNX Runtime still points into the library.
    return dlopen(arguments[count - 1], RTLD_NOW | RTLD_NOLOAD) ? EXIT_SUCCESS : EXIT_FAILURE;
}
