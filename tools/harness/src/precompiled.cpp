// The source of the target that owns the precompiled header.
#include "course/test.hpp"
