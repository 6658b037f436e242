package host

// #include <malloc.h>
import "C"

import (
	"strings"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// keepFreedMemory works around Mesa 22's llvmpipe, in which the engine's thread reads this one's list of textures
// without a lock, even just after it is freed. That is harmless while the memory stays mapped.
func keepFreedMemory() {
	if strings.Contains(gl.GoStr(gl.GetString(gl.RENDERER)), "llvmpipe") {
		C.mallopt(C.M_TRIM_THRESHOLD, 1<<30)
		C.mallopt(C.M_MMAP_THRESHOLD, 32<<20) // what glibc would have raised it to; larger blocks are still given back
	}
}
