package grid

import (
	"context"
	"io"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
	"vitrine/loaders"
)

// ReadBrick has read make a volume of the brick's shape, and gives that the shape of the whole.
func ReadBrick(brick *loaders.Brick, whole Layout, read func(part Layout) (*data.Volume, error)) (v *data.Volume, err error) {
	if err := brick.Check(whole.Dims); err != nil {
		return nil, err
	}
	part := whole
	part.Dims, part.Frames = brick.Dims, 1
	if min(part.Dims[0], part.Dims[1], part.Dims[2]) == 0 {
		v = part.volume(nil)
	} else if v, err = read(part); err != nil {
		return nil, err
	}
	v.Samples, brick.Alone = v.Frame(0), true
	v.Dims, v.Frames = whole.Dims, whole.Frames*max(whole.Channels, 1)
	return v, nil
}

// readRows reads a brick of uncompressed samples.
func readRows(ctx context.Context, stored io.ReaderAt, whole Layout, first [3]int, part Layout) (*data.Volume, error) {
	const page = 4 << 10
	samples, err := part.Allocate()
	if err != nil {
		return nil, err
	}
	voxel := whole.StoredSize() * max(whole.Channels, 1)
	row, pitch := part.Dims[0]*voxel, whole.Dims[0]*voxel
	// A gap of less than a page comes from the disk anyway, and is cheaper to read than to skip.
	together := 1
	if pitch-row < page {
		together = min(max(piece/16/pitch, 1), part.Dims[1])
	}
	err = parallel.Steps(ctx, part.Dims[2], func(z int) error {
		layer, rows := Share(samples, z, part.Dims[2]), make([]byte, (together-1)*pitch+row)
		for y := 0; y < part.Dims[1]; y += together {
			count := min(together, part.Dims[1]-y)
			at := int64((first[2]+z)*whole.Dims[1]+first[1]+y)*int64(pitch) + int64(first[0]*voxel)
			if _, err := stored.ReadAt(rows[:(count-1)*pitch+row], at); err != nil {
				return err
			}
			for i := range count {
				copy(layer[(y+i)*row:][:row], rows[i*pitch:])
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return part.finish(ctx, samples)
}
