package loaders

import (
	"context"
	"fmt"

	"vitrine/engine/data"
)

// OpenAs is Open for a program that needs one kind of dataset, as in OpenAs[*data.Volume].
func OpenAs[T interface {
	*data.Volume | *data.Table | *data.Events | *data.Particles
	data.Dataset
}](ctx context.Context, opts Options, paths ...string) (wanted T, err error) {
	opts.As = wanted.Kind()
	dataset, err := Open(ctx, opts, paths...)
	wanted, ok := dataset.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s: it does not open as %s", paths[0], opts.As)
	}
	return wanted, err
}
