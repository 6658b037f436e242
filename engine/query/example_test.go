package query_test

import (
	"context"
	"fmt"
	"log"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// connectome uploads four cells, and six edges that name their ends by row index.
func connectome(session *query.Session) (cells, edges *query.Table) {
	ctx := context.Background()
	cells = must(session.Add(ctx, "cells", data.NewTable(
		data.ColumnOf("subclass", []uint32{0, 0, 1, 1}),
		data.ColumnOf("gene_x", []float32{0.5, 1.5, 2.5, 3.5}),
		data.ColumnOf("position", [][2]float32{{0.1, 0.1}, {0.9, 0.4}, {0.3, 0.7}, {0.6, 0.2}}),
	)))
	edges = must(session.Add(ctx, "edges", data.NewTable(
		data.ColumnOf("start", []uint32{0, 0, 1, 2, 0, 3}),
		data.ColumnOf("end", []uint32{2, 1, 3, 3, 3, 0}),
		data.ColumnOf("str", []float32{1, 2, 4, 8, 16, 32}),
	)))
	return cells, edges
}

func show(table *data.Table) {
	fmt.Println(table.Names())
	for row := range table.Rows {
		var cells []string
		for _, column := range table.Columns {
			cells = append(cells, column.Text(row))
		}
		fmt.Println(cells)
	}
}

// The edges from one subclass to another that start inside a box.
func Example_filter() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()
	session := query.NewSession(dev)
	cells, edges := connectome(session)

	from, to := cells.At(edges.Col("start")), cells.At(edges.Col("end"))
	filter := query.From(edges).
		Select(edges.Index(), from.Col("gene_x"), from.Col("subclass").As("from"), to.Col("subclass").As("to")).
		Where(
			to.Col("subclass").Eq(query.Param("toClass")),
			from.Col("subclass").Eq(query.Param("fromClass")),
			from.Col("position").Within(query.Param("minCorner"), query.Param("maxCorner")),
		)

	params := query.Params{"fromClass": 0, "toClass": 1, "minCorner": [2]float32{0, 0}, "maxCorner": [2]float32{0.5, 0.5}}
	show(must(session.Fetch(context.Background(), filter, params)))
	// Output:
	// [rowid gene_x from to]
	// [0 0.5 0 1]
	// [4 0.5 0 1]
}

// The strength and number of the edges between each two subclasses, from a result that stays on the GPU.
func Example_aggregate() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()
	ctx, session := context.Background(), query.NewSession(dev)
	cells, edges := connectome(session)

	strong := must(session.Run(ctx, query.From(edges).Where(edges.Col("str").Ge(2)), nil))
	defer strong.Release()

	from, to := cells.At(strong.Col("start")).Col("subclass"), cells.At(strong.Col("end")).Col("subclass")
	strength := query.From(strong.Table).
		GroupBy(from.As("from"), to.As("to")).
		Select(query.Sum(strong.Col("str")).As("strength"), query.Count()).
		OrderBy(from.Asc(), to.Asc())

	show(must(session.Fetch(ctx, strength, nil)))
	// Output:
	// [from to strength count(*)]
	// [0 0 2 1]
	// [0 1 20 2]
	// [1 0 32 1]
	// [1 1 8 1]
}

func Example_sql() {
	dev := must(engine.Open(engine.Options{}))
	defer dev.Close()
	session := query.NewSession(dev)
	connectome(session)

	q := must(sql.Parse(`SELECT c.subclass, max(str) AS strongest
		FROM edges e JOIN cells c ON c.rowid = e.start WHERE str < $limit GROUP BY 1 ORDER BY 1`))
	show(must(session.Fetch(context.Background(), q, query.Params{"limit": 10})))
	// Output:
	// [subclass strongest]
	// [0 4]
	// [1 8]
}
