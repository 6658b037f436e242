// Package grid holds what the volume formats have in common: size checks, reading samples, and geometry.
package grid

import (
	"errors"
	"fmt"
	"math/bits"
	"syscall"

	"github.com/dustin/go-humanize"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// Layout is how a header says that the samples are stored.
type Layout struct {
	Dims      [3]int
	Frames    int
	Channels  int // stored side by side in each voxel; each becomes a frame. 0 means 1.
	Type      data.SampleType
	BigEndian bool
	Packing   *Packing // nil if the samples are stored as Type
}

// Packing is a way to store samples that Go has no type for.
type Packing struct {
	Size int // bytes in a stored sample
	// Unpack converts little-endian stored samples to the layout's Type.
	Unpack func(dst, src []byte)
}

func (l Layout) storedSize() int {
	if l.Packing != nil {
		return l.Packing.Size
	}
	return l.Type.Size()
}

// Size returns the number of bytes stored.
func (l Layout) Size() (int64, error) {
	size := uint64(l.storedSize())
	for _, n := range []int{l.Dims[0], l.Dims[1], l.Dims[2], l.Frames, max(l.Channels, 1)} {
		if n < 1 {
			return 0, fmt.Errorf("it holds no voxels: its header gives a length of %d", n)
		}
		var overflow uint64
		if overflow, size = bits.Mul64(size, uint64(n)); overflow != 0 || size > 1<<60 {
			return 0, errors.New("its header is damaged: the shape is impossibly large")
		}
	}
	return int64(size), nil
}

// ErrTooLarge ends the error of a volume that does not fit in memory.
var ErrTooLarge = errors.New("crop or downsample it")

func checkMemory(size int64) error {
	var system syscall.Sysinfo_t
	if err := syscall.Sysinfo(&system); err != nil {
		return err
	}
	if memory := system.Totalram * uint64(system.Unit); uint64(size) > memory {
		return fmt.Errorf("its samples take %s, and this machine has %s of memory: %w",
			humanize.IBytes(uint64(size)), humanize.IBytes(memory), ErrTooLarge)
	}
	return nil
}

// volume wraps little-endian stored samples.
func (l Layout) volume(samples []byte) *data.Volume {
	if l.Packing != nil {
		unpacked := make([]byte, len(samples)/l.Packing.Size*l.Type.Size())
		l.Packing.Unpack(unpacked, samples)
		samples = unpacked
	}
	v := data.NewVolume[uint8](l.Dims, nil)
	v.Type, v.Frames, v.Samples = l.Type, l.Frames*max(l.Channels, 1), samples
	v.Channels, v.Unspaced = l.Channels, true
	if l.Channels > 1 {
		v.Samples = make([]byte, len(samples))
		size := l.Type.Size()
		parallel.Each(v.Frames, func(frame int) {
			dst := v.Frame(frame)
			src := samples[frame/l.Channels*l.Channels*len(dst)+frame%l.Channels*size:]
			for i := 0; i < len(dst); i += size {
				copy(dst[i:i+size], src[i*l.Channels:])
			}
		})
	}
	return v
}
