#include "recording/run_settings.h"
