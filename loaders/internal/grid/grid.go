// Package grid holds what the volume formats have in common: size checks, reading samples, and geometry.
package grid

import (
	"errors"
	"fmt"
	"math/bits"

	"vitrine/engine/data"
	"vitrine/internal/memory"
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

// StoredSize returns the bytes in a stored sample.
func (l Layout) StoredSize() int {
	if l.Packing != nil {
		return l.Packing.Size
	}
	return l.Type.Size()
}

// Size returns the number of bytes stored.
func (l Layout) Size() (int64, error) {
	size := uint64(l.StoredSize())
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

// checkMemory fails unless there is room to read the samples of a valid layout, beside some other bytes.
func (l Layout) checkMemory(other int64) error {
	stored, _ := l.Size()
	need, decoded := float64(stored+other), float64(stored)/float64(l.StoredSize())*float64(l.Type.Size())
	if l.Packing != nil {
		need += decoded
	}
	if l.Channels > 1 {
		need += decoded
	}
	if err := memory.Check(need); err != nil {
		return fmt.Errorf("%w; crop or downsample it", err)
	}
	return nil
}

// Allocate returns room for the stored samples, if the memory has it.
func (l Layout) Allocate() ([]byte, error) {
	size, err := l.Size()
	if err == nil {
		err = l.checkMemory(0)
	}
	if err != nil {
		return nil, err
	}
	return memory.Allocate(size), nil
}

// volume wraps little-endian stored samples.
func (l Layout) volume(samples []byte) *data.Volume {
	if l.Packing != nil {
		unpacked := memory.Allocate(int64(len(samples) / l.Packing.Size * l.Type.Size()))
		l.Packing.Unpack(unpacked, samples)
		samples = unpacked
	}
	v := data.NewVolume[uint8](l.Dims, nil)
	v.Type, v.Frames, v.Samples = l.Type, l.Frames*max(l.Channels, 1), samples
	v.Channels, v.Unspaced = l.Channels, true
	if l.Channels > 1 {
		v.Samples = memory.Allocate(int64(len(samples)))
		size := l.Type.Size()
		parallel.Each(v.Frames, func(frame int) {
			dst := v.Frame(frame)
			src := samples[frame/l.Channels*l.Channels*len(dst)+frame%l.Channels*size:]
			switch size {
			case 1:
				everyNth(dst, src, l.Channels)
			case 2:
				everyNth(data.View[uint16](dst), data.View[uint16](src), l.Channels)
			case 4:
				everyNth(data.View[uint32](dst), data.View[uint32](src), l.Channels)
			default:
				everyNth(data.View[uint64](dst), data.View[uint64](src), l.Channels)
			}
		})
	}
	return v
}

func everyNth[T any](dst, src []T, n int) {
	for i := range dst {
		dst[i] = src[i*n]
	}
}
