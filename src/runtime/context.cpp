#include "runtime/context.h"
