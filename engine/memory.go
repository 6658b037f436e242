package engine

import "math"

// FreeMemory returns about how many more bytes the device can hold, which is without bound if the driver does not say.
func (d *Device) FreeMemory() int {
	const availableKilobytesNVX = 0x9049
	free := math.MaxInt
	if d.Has("GL_NVX_gpu_memory_info") && !d.Info.Software {
		free = integer(availableKilobytesNVX) << 10
	}
	if d.Limits.Memory > 0 {
		free = min(free, d.Limits.Memory-d.Usage().Bytes)
	}
	return free
}
