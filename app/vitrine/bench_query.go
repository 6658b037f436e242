package main

import (
	"context"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
	"vitrine/loaders"
)

func init() {
	const from = ` FROM edges e JOIN cells a ON a.id = e.start JOIN cells b ON b.id = e."end" `
	const groups = "SELECT a.subclass, b.subclass, sum(e.str), count(*)" + from
	workloads["load-tables"] = benchLoadTables
	workloads["filter"] = queryWorkload{
		sql: "SELECT e.start, a.gene_x, a.subclass, b.subclass" + from +
			"WHERE a.subclass = 3 AND b.subclass = 5 AND a.x >= 0.125 AND a.y >= 0.125 AND a.x < 0.75 AND a.y < 0.75",
		check: func(rows *data.Table) int { return rows.Rows },
	}.run
	workloads["heatmap"] = queryWorkload{sql: groups + "GROUP BY 1, 2", check: weighHeatmap}.run
	workloads["heatmap-brush"] = queryWorkload{sql: groups + "WHERE e.str > $bound GROUP BY 1, 2", check: weighHeatmap, keep: true}.run
}

func weighHeatmap(cells *data.Table) (sum int) {
	for row := range cells.Rows {
		sum += int((32*cells.Columns[0].Int(row) + cells.Columns[1].Int(row)) * cells.Columns[3].Int(row))
	}
	return sum
}

func (b *bench) connectome(ctx context.Context) (*query.Session, error) {
	return readTables(ctx, loaders.Options{}, 0, []tableInput{
		{name: "cells", paths: []string{filepath.Join(b.dir, "cells.parquet")}},
		{name: "edges", paths: []string{filepath.Join(b.dir, "edges.parquet")}},
	})(b.dev)
}

// queryWorkload is timed from the query's tree to its rows on the host.
type queryWorkload struct {
	sql   string
	check func(*data.Table) int
	keep  bool
}

func (w queryWorkload) run(ctx context.Context, b *bench) error {
	q, err := sql.Parse(w.sql)
	if err != nil {
		return err
	}
	session, err := b.connectome(ctx)
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // of the tables on the host
	session.KeepLookups = w.keep
	// The bound falls to below every value, so the last run of the brush has the result of the heatmap.
	warmUps := 100
	if b.dev.Info.Software {
		warmUps = 2
	}
	left := 1 + warmUps + 1 + benchRuns
	once := func() (any, error) {
		left--
		rows, err := session.Fetch(ctx, q, query.Params{"bound": (float64(left) - 0.5) / 1000})
		if err != nil {
			return nil, err
		}
		return w.check(rows), nil
	}
	// A first round brings the GPU's clock up, and lets the pieces grow to their size.
	if _, _, err := b.sample(warmUps, once); err != nil {
		return err
	}
	return b.measure(once)
}

// benchLoadTables gives the memory of each run back to the system, so that the next pays for its own as a first load does.
func benchLoadTables(ctx context.Context, b *bench) error {
	var times []time.Duration
	rows := 0
	for range 1 + benchRuns {
		debug.FreeOSMemory()
		start := time.Now()
		session, err := b.connectome(ctx)
		if err != nil {
			return err
		}
		times, rows = append(times, time.Since(start)), session.Table("edges").Rows
		session.Release()
		if err := b.dev.Finish(); err != nil {
			return err
		}
	}
	slices.Sort(times[1:])
	return b.report(times[1+benchRuns/2], rows)
}
