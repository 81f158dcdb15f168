/* Usage: host FOLDER [PLUGIN]. It calls serve() in the plugin, or else the one that it is linked with. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* plugin = dlopen(argc > 2 ? argv[2] : NULL, RTLD_NOW);
  if (!plugin) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  int (*serve)(const char*) = (int (*)(const char*))dlsym(plugin, "serve");
  return serve(argv[1]) || dlclose(plugin);
}
