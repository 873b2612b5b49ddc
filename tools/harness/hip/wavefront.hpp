#pragma once

namespace course {

// Makes the mapped device have wavefronts of `width` lanes, 32 or 64. False if the answer does not
// include <hip/hip_runtime.h>, so that there is no mapped device.
bool set_wavefront_width(int width);

}  // namespace course
