package tables

import (
	"context"
	"math"
	"slices"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/query"
	"vitrine/panels"
)

// lighting is all that a mask depends on. A draft has only the three slices through a voxel.
type lighting struct {
	Request
	draft   bool
	through [3]int
}

// Lit returns the voxels or the canvas' pixels that the query of a panel's dataset picks, for that panel to light up.
// It is nil while no panel shows the query, or that picks every row. Call it in every frame.
func Lit(env *panels.Env) *marks.Mask {
	v := viewOf(env)
	if v.panels == 0 || !v.prepare(env) {
		return nil
	}
	cell, dims := v.Entry.grid(v.Query.Source.Label())
	q := v.Kept(cell.Cast("INTEGER"))
	if selection := v.Selection(); !selection.IsZero() {
		q = q.Where(selection.IsTrue())
	}
	picks := !q.Filter.IsZero() || !q.Take.IsZero() || slices.ContainsFunc(q.Joins, func(j query.Join) bool { return !j.Left })
	if !picks || v.Catalog.Named(q.Source.Name) != v.Entry {
		v.unlit = v.lit
		return nil
	}
	key, params := lighting{Request: v.Request(q)}, v.Params()
	if volume := v.Entry.volume; volume != nil && v.hurried(env) && v.mask.Last().Input != key && rowByRow(q) {
		key.draft = true
		for axis, index := range volume.Index(volume.Shared.Get().Crosshair) {
			key.through[axis] = min(max(int(math.Round(index)), 0), dims[axis]-1)
		}
	}
	v.lit = v.mask.OnGPU(v.scope, key, func(ctx context.Context, dev *engine.Device) (*marks.Mask, error) {
		session := v.Catalog.Session(dev)
		if key.draft {
			const name = "voxel in sight"
			inSight, err := session.Add(ctx, name, data.NewTable(data.ColumnOf(name, slicesThrough(key.through, dims))))
			if err != nil {
				return nil, err
			}
			defer inSight.Release()
			q.Joins = slices.Concat([]query.Join{{Source: q.Source, On: cell.Eq(inSight.Col(name)).Expr}}, q.Joins)
			q.Source = query.From(inSight).Source
		}
		cells, err := session.Run(ctx, q, params)
		if err != nil {
			return nil, err
		}
		defer cells.Release()
		return marks.NewMask(ctx, dev, cells.Table, dims)
	}).Value
	if v.lit == v.unlit { // of a selection that has been cleared since
		return nil
	}
	return v.lit
}

// rowByRow reports whether a query picks the same of some rows, looked up from a list, as it does among all.
func rowByRow(q query.Query) bool {
	return q.Take.IsZero() && q.Skip.IsZero() && !strings.Contains(strings.ToLower(query.Query{Joins: q.Joins, Filter: q.Filter}.String()), "rowid")
}

// slicesThrough lists the rows of the voxels that have one of a voxel's indexes.
func slicesThrough(voxel, dims [3]int) (rows []int32) {
	strides := [3]int{1, dims[0], dims[0] * dims[1]}
	for axis, others := range [3][2]int{{1, 2}, {0, 2}, {0, 1}} {
		for down := range dims[others[1]] {
			for across := range dims[others[0]] {
				rows = append(rows, int32(voxel[axis]*strides[axis]+across*strides[others[0]]+down*strides[others[1]]))
			}
		}
	}
	return rows
}

// grid returns the size of a volume or a canvas, and which of its cells a row is.
func (e *Entry) grid(label string) (cell query.Expr, dims [3]int) {
	col := func(name string) query.Expr { return query.Expr{Op: query.OpColumn, Table: label, Name: name} }
	if e.volume != nil {
		return col("rowid"), e.volume.Data.Dims
	}
	b := e.log.Events.Bounds
	return col("y").Sub(b.Min.Y).Mul(b.Dx()).Add(col("x").Sub(b.Min.X)), [3]int{b.Dx(), b.Dy(), 1}
}
