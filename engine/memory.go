package engine

import (
	"math"
	"syscall"

	"vitrine/internal/memory"
)

// FreeMemory returns about how many more bytes the device can hold, which is without bound if the driver does not say.
func (d *Device) FreeMemory() int {
	const availableKilobytesNVX = 0x9049
	free := math.MaxInt
	var system syscall.Sysinfo_t
	if d.Info.Software && syscall.Sysinfo(&system) == nil {
		free = int(system.Totalram)*int(system.Unit)/2 - d.Usage().Bytes // the host's own copies need the other half
		free = int(min(float64(free), memory.Room()))
	} else if d.Has("GL_NVX_gpu_memory_info") {
		free = integer(availableKilobytesNVX) << 10
	}
	if d.Limits.Memory > 0 {
		free = min(free, d.Limits.Memory-d.Usage().Bytes)
	}
	return free
}
