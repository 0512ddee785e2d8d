// volk comes as source only.
#define VOLK_IMPLEMENTATION
#include <volk.h>
