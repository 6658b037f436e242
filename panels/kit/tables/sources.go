package tables

import (
	"context"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/query/tabulate"
	"vitrine/panels"
	"vitrine/panels/kit/logs"
	"vitrine/panels/kit/volumes"
)

// adder puts a dataset's rows into a session, on the engine's thread.
type adder func(context.Context, *engine.Device, *query.Session) (*query.Table, error)

// attach gives an entry its way to the memory and the state that the dataset's own panels have.
func (e *Entry) attach(env *panels.Env) {
	switch dataset := e.Dataset.Data.(type) {
	case *data.Table:
		e.Data, e.Rows = dataset, dataset.Rows
	case *data.Volume:
		e.volume = volumes.OfDataset(env, e.Dataset)
	case *data.Events:
		e.log = logs.Of(e.Dataset)
	}
}

// source returns what the entry's rows come from, and how to add them. That is nil until the source is on the GPU.
func (e *Entry) source() (from any, add adder, err error) {
	switch {
	case e.volume != nil:
		err := e.volume.Refresh()
		if gpu := e.volume.GPU; gpu != nil {
			return gpu, func(_ context.Context, _ *engine.Device, session *query.Session) (*query.Table, error) {
				rows, err := tabulate.Voxels(gpu)
				if err != nil {
					return nil, err
				}
				return tabulate.Put(session, e.Name, rows)
			}, nil
		}
		return nil, nil, err
	case e.log != nil:
		uploaded := e.log.Upload()
		if !uploaded.Have {
			return nil, nil, uploaded.Err
		}
		return uploaded.Value, func(ctx context.Context, dev *engine.Device, session *query.Session) (*query.Table, error) {
			rows, err := tabulate.Events(ctx, dev, uploaded.Value)
			if err != nil {
				return nil, err
			}
			return tabulate.Put(session, e.Name, rows)
		}, nil
	}
	return e.Dataset, func(ctx context.Context, dev *engine.Device, session *query.Session) (*query.Table, error) {
		return tabulate.Add(ctx, dev, session, e.Name, e.Dataset.Data, 0)
	}, nil
}

// span returns how far a column spreads in a dataset that is no table.
func (e *Entry) span(column string) float64 {
	switch dataset := e.Dataset.Data.(type) {
	case *data.Volume:
		lo, hi := dataset.Bounds()
		size, dims := hi.Sub(lo), dataset.Dims
		spans := map[string]float64{"i": float64(dims[0]), "j": float64(dims[1]), "k": float64(dims[2]), "x": size[0], "y": size[1], "z": size[2]}
		if gpu := e.volume.GPU; gpu != nil {
			spans["value"] = gpu.Max - gpu.Min
		}
		return spans[column]
	case *data.Events:
		size := dataset.Bounds.Size()
		return map[string]float64{"time": float64(dataset.End()-dataset.Start) / 1000, "x": float64(size.X), "y": float64(size.Y)}[column]
	case *data.Particles:
		sample := &data.Particles{}
		for _, row := range SampleRows(len(dataset.All), sampleSize) {
			if sample.All = append(sample.All, dataset.All[row]); dataset.IDs != nil {
				sample.IDs = append(sample.IDs, dataset.IDs[row])
			}
		}
		if table, err := tabulate.Particles(sample); err == nil {
			return (&Entry{Data: table}).SampledSpan(column, 0)
		}
	}
	return 0
}

// startingKeys are what a dataset that is no table is first counted by.
func (e *Entry) startingKeys() []query.Expr {
	binned := func(name string) query.Expr {
		column, _ := e.Column(name)
		return Binned(query.Col(name), name, column.Type, e.span(name))
	}
	switch {
	case e.volume != nil:
		return []query.Expr{binned("value")}
	case e.log != nil:
		return []query.Expr{binned("time")}
	}
	return []query.Expr{query.Col("species"), binned("x")}
}
