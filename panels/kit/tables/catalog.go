// Package tables is what the panels of tables share: the tables on the GPU, the query and its results.
package tables

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels"
	"vitrine/panels/kit/logs"
	"vitrine/panels/kit/volumes"
	"vitrine/panels/state"
)

// Shows is the Kind.Shows of a panel of tables.
var Shows = []data.Kind{data.KindTable, data.KindVolume, data.KindEvents, data.KindParticles}

// Catalog is the open datasets as the tables of one query session.
type Catalog struct {
	Entries []*Entry
	// Version changes whenever a table comes or goes.
	Version int

	scope   *panels.Scope
	session *query.Session // belongs to the engine's thread
}

// Entry is one table. Its Data is nil where the rows are voxels, events or particles.
type Entry struct {
	Name    string
	Dataset *panels.Dataset
	Data    *data.Table
	Rows    int
	Columns []query.ColumnInfo

	volume  *volumes.View
	log     *logs.Log
	upload  panels.Async[any, *query.Table]
	table   *query.Table
	failure error
}

// CatalogOf returns the workbench's catalog.
func CatalogOf(env *panels.Env) *Catalog {
	return panels.Keep(env.Lifetime(), func() *Catalog {
		c := &Catalog{scope: env.Lifetime()}
		c.scope.OnEnd(c.release)
		return c
	})
}

func (c *Catalog) release() {
	if c.session != nil {
		c.session.Release()
		c.session = nil
	}
}

// Session returns the query session. Call it on the engine's thread.
func (c *Catalog) Session(dev *engine.Device) *query.Session {
	if c.session == nil {
		c.session = query.NewSession(dev)
		c.session.KeepLookups = true
	}
	return c.session
}

// update follows the open datasets, and reports whether all uploads have ended.
// A dataset that is no table becomes one only once it is the panel's own, or a query names it.
func (c *Catalog) update(env *panels.Env, named []string) (ready bool) {
	for _, kind := range Shows { // tables get the first choice of names
		for _, dataset := range c.scope.Datasets() {
			if dataset.Data.Kind() != kind {
				continue
			} else if c.Of(dataset) == nil {
				c.add(env, dataset)
			}
			if name, kept := c.Of(dataset).Name, c.keptName(dataset.Dataset); kept.Get() != name {
				kept.Change("", func(to *string) { *to = name })
			}
		}
	}
	ready = true
	for _, e := range c.Entries {
		if e.Data != nil || e.Dataset == env.Dataset || slices.ContainsFunc(named, func(name string) bool { return c.Named(name) == e }) {
			ready = c.upload(e) && ready
		}
	}
	return ready
}

func (c *Catalog) upload(e *Entry) (ended bool) {
	from, add, err := e.source()
	if add == nil {
		e.failure = err
		return err != nil
	}
	uploaded := e.upload.OnGPU(e.Dataset.Scope, from, func(ctx context.Context, dev *engine.Device) (*query.Table, error) {
		return add(ctx, dev, c.Session(dev))
	})
	if uploaded.Err != nil && e.failure == nil && e.Data != nil {
		c.scope.Fail(fmt.Errorf("%s: %w", e.Dataset.Name, uploaded.Err))
	}
	if e.failure = uploaded.Err; uploaded.Value != e.table {
		e.table, e.Columns, e.Rows = uploaded.Value, uploaded.Value.Columns, uploaded.Value.Rows
		c.Version++
	}
	return !uploaded.Pending
}

// keptName is stored where a table has had to take another name than its file's, as datasets come back in any order.
func (c *Catalog) keptName(dataset state.Dataset) state.Value[string] {
	return state.Value[string]{Store: c.scope.Store(), Key: state.Key(dataset.ID, "table-name"), Initial: func() string { return data.TableName(dataset.Name) }}
}

func (c *Catalog) add(env *panels.Env, dataset *panels.Dataset) {
	e := &Entry{Name: c.keptName(dataset.Dataset).Get(), Dataset: dataset}
	e.attach(env)
	for n, stem := 2, e.Name; c.Named(e.Name) != nil; n++ {
		e.Name = fmt.Sprint(stem, "_", n)
	}
	e.upload.Discard = (*query.Table).Release
	c.Entries = append(c.Entries, e)
	dataset.WhenEnded(func() {
		c.Entries = slices.DeleteFunc(slices.Clone(c.Entries), func(other *Entry) bool { return other == e })
		if c.Version++; len(c.Entries) == 0 {
			c.scope.Release(c.release) // with what it keeps for speed
		}
	})
}

// Of returns the entry of a dataset, or nil.
func (c *Catalog) Of(dataset *panels.Dataset) *Entry {
	return c.find(func(e *Entry) bool { return e.Dataset == dataset })
}

// Named returns the entry of a name in any letter case, or nil.
func (c *Catalog) Named(name string) *Entry {
	return c.find(func(e *Entry) bool { return strings.EqualFold(e.Name, name) })
}

func (c *Catalog) find(match func(*Entry) bool) *Entry {
	if i := slices.IndexFunc(c.Entries, match); i >= 0 {
		return c.Entries[i]
	}
	return nil
}

// Column returns the column of a name in any letter case.
func (e *Entry) Column(name string) (query.ColumnInfo, bool) {
	i := slices.IndexFunc(e.Columns, func(c query.ColumnInfo) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return query.ColumnInfo{}, false
	}
	return e.Columns[i], true
}
