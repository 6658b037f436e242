package points

import (
	"context"
	"fmt"
	"math/big"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/query"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
)

// figure is the queries for what is drawn. One that has no columns draws nothing.
type figure struct{ rows, lit, landmarks query.Query }

// figureOf draws rows that look up two positions as lines. Otherwise it draws points: those that the query selects,
// or else those of its table, or of the one that it looks up.
func figureOf(v *tables.View) (f figure) {
	q, selection := v.Query, v.Selection()
	var own []query.Expr
	if e := v.Catalog.Named(q.Source.Name); e != nil {
		own = tables.Position(e.Columns, q.Source.Label())
	}
	var ends [][]query.Expr
	var linked *tables.Entry
	for _, join := range q.Joins {
		if e := v.Catalog.Named(join.Name); e != nil && tables.Position(e.Columns, "") != nil {
			ends, linked = append(ends, tables.Position(e.Columns, join.Label())), e
		}
	}
	var selected []query.Expr
	if len(ends) < 2 && (len(q.Columns) > 0 || q.Source.Query != nil) {
		if answer := v.Answer(); answer.Have {
			selected = tables.Position(answer.Value.Columns, "")
		}
	}
	switch {
	case len(ends) >= 2:
		f.rows = placed(v.Kept(floats(ends[0], ends[1])...))
	case selected != nil:
		of := func(q query.Query) query.Query {
			return placed(query.Query{Source: query.Source{Query: &q, Alias: "result"}, Columns: floats(selected)})
		}
		if f.rows = of(q); !selection.IsZero() {
			f.lit = of(q.Where(selection.IsTrue()))
		}
		return f
	case own != nil && len(ends) == 1: // as each node of a tree names its parent
		f.rows = placed(v.Kept(floats(own, ends[0])...))
	case own != nil:
		f.rows = placed(v.Kept(floats(own)...))
	case len(ends) == 1:
		f.rows = placed(v.Kept(floats(ends[0])...))
	default:
		return f
	}
	if len(f.rows.Columns) == 6 {
		f.landmarks = placed(query.Query{Source: query.Source{Name: linked.Name}, Columns: floats(tables.Position(linked.Columns, ""))})
	}
	if !selection.IsZero() {
		f.lit = f.rows.Where(selection.IsTrue())
	}
	return f
}

func floats(positions ...[]query.Expr) (columns []query.Expr) {
	for _, position := range positions {
		for _, axis := range position {
			columns = append(columns, axis.Cast("FLOAT"))
		}
	}
	return columns
}

// placed turns nulls into NaN, which is not drawn.
func placed(q query.Query) query.Query {
	for i, column := range q.Columns {
		q.Columns[i] = query.Call("coalesce", column.As(""), query.Lit("NaN").Cast("FLOAT")).As(fmt.Sprint("mark ", i))
	}
	return q
}

// layer is the coordinates of some rows, on the GPU.
type layer struct {
	table *query.Table
	// It holds about one in every so many of all the rows.
	rows, every int
	box         data.Box
	bounded     bool
}

// runner keeps a layer at the result of a query.
type runner struct {
	panels.Async[tables.Request, layer]
	last, lapsed *query.Table
}

// The most points in a layer. That of lines has a quarter as many.
const mostSoftware, mostGPU = 2 << 20, 32 << 20

func (r *runner) get(env *panels.Env, v *tables.View, q query.Query) panels.Outcome[tables.Request, layer] {
	if len(q.Columns) == 0 {
		r.lapsed = r.last
		return panels.Outcome[tables.Request, layer]{}
	}
	if r.Discard == nil {
		r.Discard = func(l layer) { l.table.Release() }
	}
	params := v.Params()
	found := r.OnGPU(env.Scope, v.Request(q), func(ctx context.Context, dev *engine.Device) (layer, error) {
		return run(ctx, dev, v.Catalog.Session(dev), q, params)
	})
	if r.last = found.Value.table; r.last == r.lapsed {
		found.Value, found.Have = layer{}, false
	}
	return found
}

func run(ctx context.Context, dev *engine.Device, session *query.Session, q query.Query, params query.Params) (l layer, err error) {
	most := mostGPU
	if dev.Info.Software {
		most = mostSoftware
	}
	if len(q.Columns) == 6 {
		most /= 4
	}
	if source := session.Table(q.Source.Name); source != nil && source.Rows > most && q.Take.IsZero() && q.Skip.IsZero() {
		counting := query.Query{Source: q.Source, Joins: q.Joins, Filter: q.Filter}
		counted, err := session.Fetch(ctx, counting.Select(query.Count()), params)
		if err != nil {
			return l, err
		}
		if l.rows = int(counted.Columns[0].Int(0)); l.rows > most {
			l.every = primeFrom(engine.Groups(l.rows, most))
			q = q.Where(query.Expr{Op: query.OpColumn, Table: q.Source.Label(), Name: "rowid"}.Mod(l.every).Eq(0))
		}
	}
	result, err := session.Run(ctx, q, params)
	if err != nil {
		return l, err
	}
	l.table, l.rows = result.Table, max(l.rows, result.Rows)
	if l.box, l.bounded, err = marks.Bounds(ctx, dev, l.table); err != nil {
		result.Release()
	}
	return l, err
}

// primeFrom returns an odd prime, so that a sample of voxels seldom keeps in step with their grid.
func primeFrom(n int) int {
	for n = max(n, 3); !big.NewInt(int64(n)).ProbablyPrime(0); {
		n++
	}
	return n
}
