package tables

import (
	"context"
	"encoding/json"
	"slices"

	"gioui.org/layout"

	"vitrine/engine"
	"vitrine/engine/data"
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

// Of returns the view of a panel's dataset.
func Of(env *panels.Env) *View {
	return panels.Keep(env.Dataset.Scope, func() *View {
		v := &View{Catalog: CatalogOf(env), scope: env.Dataset.Scope}
		v.Shared = panels.Shared(env, "query", func() state.Query { return state.Query{SQL: v.start, Rows: true} })
		return v
	})
}

// Update starts a panel's frame. Until the tables are on the GPU, it fills the panel with the reason and returns false.
func (v *View) Update(gtx layout.Context, env *panels.Env) bool {
	ready := v.Catalog.update()
	if v.Entry = v.Catalog.Of(env.Dataset); v.Entry.Columns == nil || !ready && v.start == "" {
		why := "Sending the table to the GPU…"
		if v.Entry.failed {
			why = "The table could not be sent to the GPU."
		}
		env.Theme.Empty(why)(gtx)
		return false
	}
	if v.start == "" {
		v.start = startingQuery(v.Entry)
	}
	v.refresh()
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
	return params
}

// Request returns the key for an Async that runs q.
func (v *View) Request(q query.Query) Request {
	params, _ := json.Marshal(v.Now.Params) // a map of strings
	return Request{q.String(), query.Query{Columns: q.Columns}.String(), string(params), v.Catalog.Version}
}

// Answer runs the query as it is written.
func (v *View) Answer() Result { return v.Run(v.scope, &v.answer, v.Query) }

// Listing runs the query for the result table.
func (v *View) Listing() Result {
	q := v.ListingQuery()
	if v.Request(q) == v.Request(v.Query) {
		return v.Answer()
	}
	return v.Run(v.scope, &v.listing, q)
}

// ListingQuery returns the query with the selection and the sorting that the user has added by mouse.
func (v *View) ListingQuery() query.Query {
	q := v.Query
	if v.Now.Rows && Grouped(q) {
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
