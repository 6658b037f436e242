package loaders

import (
	"context"
	"errors"

	"vitrine/engine/data"
)

// Brick asks for a box of the first frame of a volume.
type Brick struct {
	First, Dims [3]int
	// Alone is set by a format that has read nothing else. The volume then has the shape and the geometry of the whole,
	// and its Samples are the brick's. Compressed streams and text can only be read whole.
	Alone bool
}

type brickKey struct{}

// OpenBrick is Open, but reads only a brick of a volume where the format allows. An empty brick gives just the header.
func OpenBrick(ctx context.Context, opts Options, brick *Brick, paths ...string) (data.Dataset, error) {
	return Open(WithBrick(ctx, brick), opts, paths...)
}

// WithBrick is for formats: with nil, what they read is whole again.
func WithBrick(ctx context.Context, brick *Brick) context.Context {
	return context.WithValue(ctx, brickKey{}, brick)
}

// BrickOf is for formats, and returns nil where the whole is wanted.
func BrickOf(ctx context.Context) *Brick {
	brick, _ := ctx.Value(brickKey{}).(*Brick)
	return brick
}

// Check fails unless the brick lies within a shape.
func (b *Brick) Check(dims [3]int) error {
	for axis, length := range dims {
		if b.First[axis] < 0 || b.Dims[axis] < 0 || b.Dims[axis] > length-b.First[axis] {
			return errors.New("the part that was asked for lies outside it; give all nodes the same file")
		}
	}
	return nil
}
