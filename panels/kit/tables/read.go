package tables

import (
	"context"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
)

// Read brings some rows of a result to the host. It goes ahead of other work, so that what is computed shows at once.
func Read(ctx context.Context, gpu *engine.Worker, result *query.Result, first, count int, names []string) (rows *data.Table, err error) {
	err = gpu.DoFirst(ctx, func(ctx context.Context, _ *engine.Device) (err error) {
		rows, err = result.Read(ctx, first, count, names...)
		return err
	})
	return rows, err
}
