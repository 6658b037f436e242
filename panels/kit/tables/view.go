package tables

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gioui.org/layout"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/marks"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
	"vitrine/panels"
	"vitrine/panels/state"
)

// View is a table's query, as all its panels see it.
type View struct {
	Catalog *Catalog
	Entry   *Entry
	Shared  state.Value[state.Query]
	// Now is the state in this frame. Query is its SQL or, while that has a Fault, the last that had none.
	Now   state.Query
	Query query.Query
	Fault error

	scope           *panels.Scope
	start           string
	parsed          string
	predicate       string
	selection       query.Expr
	answer, listing Runner
	panels          int // that show the query
	mask            panels.Async[lighting, *marks.Mask]
	lit, unlit      *marks.Mask
}

// Request is all that a query's result depends on.
type Request struct {
	SQL     string
	columns string
	params  string
	version int
}

// SameColumns reports whether the results of two requests differ in their rows only.
func (r Request) SameColumns(other Request) bool { return r.columns == other.columns }

// Runner holds a query's latest result.
type Runner = panels.Async[Request, *query.Result]

// Result is the outcome of a query that stays on the GPU.
type Result = panels.Outcome[Request, *query.Result]

// Of returns the view of a panel's dataset, for a panel that shows the query.
func Of(env *panels.Env) *View {
	v := viewOf(env)
	v.panels++
	env.WhenEnded(func() { v.panels-- })
	return v
}

func viewOf(env *panels.Env) *View {
	return panels.Keep(env.Dataset.Scope, func() *View {
		v := &View{Catalog: CatalogOf(env), scope: env.Dataset.Scope}
		v.Shared = panels.Shared(env, "query", func() state.Query { return state.Query{SQL: v.start, Rows: true} })
		v.mask.Discard = (*marks.Mask).Release
		return v
	})
}

// Update starts a panel's frame. Until the tables are on the GPU, it fills the panel with the reason and returns false.
func (v *View) Update(gtx layout.Context, env *panels.Env) bool {
	if v.prepare(env) {
		return true
	}
	why := "Sending the table to the GPU…"
	if v.Entry.failure != nil {
		why = "This cannot be queried: " + v.Entry.failure.Error()
	}
	env.Theme.Empty(why)(gtx)
	return false
}

func (v *View) prepare(env *panels.Env) bool {
	if v.Ready() {
		v.refresh()
	}
	ready := v.Catalog.update(env, v.Query.TableNames())
	if v.Entry = v.Catalog.Of(env.Dataset); v.Entry.Columns == nil || !ready && !v.Ready() {
		return false
	}
	if !v.Ready() {
		v.start = startingQuery(v.Entry)
		return v.prepare(env)
	}
	return true
}

// Ready reports whether there is a query yet.
func (v *View) Ready() bool { return v.start != "" }

func (v *View) refresh() {
	if v.Now = v.Shared.Get(); v.Now.SQL != v.parsed {
		var q query.Query
		if q, v.Fault = sql.Parse(v.Now.SQL); v.Fault == nil {
			v.Query = q
		} else if v.parsed == "" {
			v.Query = query.Query{Source: query.Source{Name: v.Entry.Name}}
		}
		v.parsed = v.Now.SQL
	}
	if predicate := v.Now.Selection.Predicate; predicate != v.predicate {
		v.predicate = predicate
		v.selection, _ = sql.ParseExpr(predicate) // one that is empty or damaged selects nothing
	}
}

// Change edits the shared state.
func (v *View) Change(label string, edit func(*state.Query)) {
	v.Shared.Change(label, edit)
	v.refresh()
}

// Set replaces the query.
func (v *View) Set(label string, q query.Query) {
	v.Change(label, func(s *state.Query) { s.SQL = q.String() })
}

// Selection returns the predicate of the selected groups, which is absent if there are none.
func (v *View) Selection() query.Expr {
	keys := Texts(Keys(v.Query))
	for _, key := range v.Now.Selection.Keys {
		if !slices.Contains(keys, key) {
			return query.Expr{}
		}
	}
	return v.selection
}

// ClearSelection selects nothing.
func (v *View) ClearSelection() {
	v.Change("Clear the selection", func(s *state.Query) { s.Selection = state.Selection{} })
}

// Params returns the query's parameters.
func (v *View) Params() query.Params {
	params := query.Params{}
	for name, typed := range v.Now.Params {
		params[name] = query.Untyped(typed)
	}
	maps.Copy(params, v.LinkedParams())
	return params
}

// Request returns the key for an Async that runs q.
func (v *View) Request(q query.Query) Request {
	text, used := q.String(), query.Params{}
	if strings.Contains(text, "$") {
		used = v.Params()
		maps.DeleteFunc(used, func(name string, _ any) bool { return !strings.Contains(text, query.Param(name).String()) })
	}
	return Request{text, query.Query{Columns: q.Columns}.String(), fmt.Sprint(used), v.Catalog.Version}
}

// Answer runs the query as it is written.
func (v *View) Answer() Result { return v.Run(v.scope, &v.answer, v.Query) }

// hurried reports whether a drag is on that a pass over all the rows would hold up.
func (v *View) hurried(env *panels.Env) bool {
	const manyRows = 500_000
	return env.Theme.Held && env.GPU().Info().Software && v.Entry.Rows > manyRows
}

// Listing runs the query for the result table. In a hurry the last result stands, which leaves the cores to the pictures.
func (v *View) Listing(env *panels.Env) Result {
	q := v.ListingQuery()
	if v.Request(q) == v.Request(v.Query) {
		return v.Answer()
	} else if last := v.listing.Last(); v.hurried(env) && last.Have {
		return last
	}
	return v.Run(v.scope, &v.listing, q)
}

// ListingQuery returns the query with the selection and the sorting that the user has added by mouse.
func (v *View) ListingQuery() query.Query {
	q := v.Query
	if v.Now.Rows && Grouped(q) {
		q.Filter = v.withoutAliases(q.Filter)
		q = Ungrouped(q)
	}
	if selection := v.Selection(); !selection.IsZero() {
		q = q.Where(selection.IsTrue())
	}
	if v.Now.Sort == "" {
		for i := 0; len(v.Query.Order) == 0 && q.Take.IsZero() && i < len(q.Keys); i++ {
			q = q.OrderBy(q.Keys[i].Asc()) // groups come in no order of their own
		}
		return q
	}
	sorted := query.Query{Source: query.Source{Query: &q, Alias: "result"}}
	return sorted.OrderBy(query.Order{By: query.Col(v.Now.Sort), Descending: v.Now.Descending})
}

// Run keeps a runner at the result of q, on the GPU.
func (v *View) Run(scope *panels.Scope, runner *Runner, q query.Query) Result {
	if runner.Discard == nil {
		runner.Discard = func(r *query.Result) { r.Release() }
	}
	params := v.Params()
	return runner.OnGPU(scope, v.Request(q), func(ctx context.Context, dev *engine.Device) (*query.Result, error) {
		return v.Catalog.Session(dev).Run(ctx, q, params)
	})
}

// Fetcher returns a function that runs a query with the present parameters and reads its result, from any goroutine but the engine's.
func (v *View) Fetcher() func(context.Context, query.Query) (*data.Table, error) {
	params := v.Params()
	return func(ctx context.Context, q query.Query) (table *data.Table, err error) {
		err = v.scope.GPU().Do(ctx, func(ctx context.Context, dev *engine.Device) (err error) {
			table, err = v.Catalog.Session(dev).Fetch(ctx, q, params)
			return err
		})
		return table, err
	}
}
