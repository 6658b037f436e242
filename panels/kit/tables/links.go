package tables

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/panels/state"
)

// partner returns the volume or the log whose views a query is linked to: its own dataset, or else the last used.
func (v *View) partner(kind data.Kind) *Entry {
	if v.Entry.Dataset.Kind == kind {
		return v.Entry
	}
	active, open := v.scope.Store().Workspace().Active(kind)
	return v.Catalog.find(func(e *Entry) bool { return open && e.Dataset.ID == active.ID })
}

// LinkedParams returns the parameters that follow the other views.
func (v *View) LinkedParams() query.Params {
	params := query.Params{}
	if e := v.partner(data.KindVolume); e != nil {
		now, box := e.volume.Shared.Get(), e.volume.Data.Extent()
		if now.UseRegion {
			box = now.Region
		}
		var least, greatest [3]int
		for axis := range 3 {
			least[axis], greatest[axis] = int(math.Round(box.Min[axis])), int(math.Round(box.Max[axis]))+1
			box.Min[axis], box.Max[axis] = float64(least[axis])-0.5, float64(greatest[axis])-0.5
		}
		box = box.Transform(e.volume.Data.Affine)
		params["region_min"], params["region_max"], params["region_world_min"], params["region_world_max"] = least, greatest, box.Min, box.Max
		params["crosshair"], params["level"] = [3]float64(now.Crosshair), now.Level
	}
	if e := v.partner(data.KindEvents); e != nil {
		s := e.log.Sight
		params["view_min"], params["view_max"] = [2]int{s.View.Min.X, s.View.Min.Y}, [2]int{s.View.Max.X, s.View.Max.Y}
		for name, ms := range map[string]int64{"time": s.Time, "range_start": s.From, "range_end": s.To} {
			params[name] = time.UnixMilli(ms).UTC()
		}
	}
	for name, typed := range v.Now.Params {
		if typed != "" {
			delete(params, name) // a value of the user's own stays, whatever else is opened
		}
	}
	return params
}

// LinkedFilter is a condition that follows another view.
type LinkedFilter struct {
	Name      string
	Condition query.Expr
	// Defaults are for its parameters that follow nothing.
	Defaults map[string]string
}

// LinkedFilters lists those that suit the query's table.
func (v *View) LinkedFilters() (filters []LinkedFilter) {
	source, label := v.Catalog.Named(v.Query.Source.Name), ""
	if source == nil {
		return nil
	} else if len(v.Query.Joins) > 0 {
		label = v.Query.Source.Label()
	}
	col, param := func(name string) query.Expr { return query.Expr{Op: query.OpColumn, Table: label, Name: name} }, query.Param
	offer := func(name string, condition query.Cond) {
		filters = append(filters, LinkedFilter{Name: name, Condition: condition.Expr})
	}
	if volume, at := v.partner(data.KindVolume), Position(source.Columns, label); volume != nil && at != nil {
		if source == volume {
			offer("In the region box", query.Vec(col("i"), col("j"), col("k")).Within(param("region_min"), param("region_max")))
			offer("Inside the surface", col("value").Ge(param("level")))
		} else {
			offer("In the region box", query.Vec(at[0], at[1], at[2]).Within(param("region_world_min"), param("region_world_max")))
		}
		square := func(axis int) query.Expr {
			offset := at[axis].Sub(param("crosshair").Component(axis + 1))
			return offset.Mul(offset)
		}
		offer("Near the crosshair", query.Call("sqrt", square(0).Add(square(1)).Add(square(2))).Le(param("radius")))
		const voxels = 10
		filters[len(filters)-1].Defaults = map[string]string{"radius": fmt.Sprintf("%.3g", voxels*slices.Max(volume.volume.Data.Spacing[:]))}
	}
	if log := v.partner(data.KindEvents); log == source {
		offer("In the canvas view", query.Vec(col("x"), col("y")).Within(param("view_min"), param("view_max")))
		offer("In the timeline's range", col("time").Between(param("range_start"), param("range_end")))
		offer("Up to the time shown", col("time").Le(param("time")))
	}
	return filters
}

// Visit takes the other views to a row: the crosshair to its position, and the replay to its time.
func (v *View) Visit(cells *data.Table, row int) {
	if e := v.partner(data.KindVolume); e != nil && e.volume.Refresh() == nil && e.volume.GPU != nil {
		index, found := numbersAt(cells, row, []query.Expr{query.Col("i"), query.Col("j"), query.Col("k")})
		world := e.volume.World(index)
		if !found || e != v.Entry {
			world, found = numbersAt(cells, row, Position(ColumnsOf(cells), ""))
		}
		if _, inside := e.volume.Voxel(world); found && inside {
			e.volume.Shared.Change("Move the crosshair", func(s *state.Volume) { s.Crosshair = world })
			v.scope.Post(func() {})
		}
	}
	timed := slices.IndexFunc(cells.Columns, func(c *data.Column) bool { return c.Type.Base == data.ColTimestamp && !c.IsNull(row) })
	if e := v.partner(data.KindEvents); e != nil && timed >= 0 {
		e.log.GoTo(int64(math.Round(cells.Columns[timed].Float(row) * 1000)))
	}
}

// numbersAt reads three columns, or the components of one, from a row.
func numbersAt(cells *data.Table, row int, columns []query.Expr) (numbers mgl64.Vec3, found bool) {
	for axis, e := range columns {
		if e.Op == query.OpIndex {
			e = e.Args[0]
		}
		i := slices.IndexFunc(cells.Columns, func(c *data.Column) bool { return strings.EqualFold(c.Name, e.Name) })
		if i < 0 || cells.Columns[i].IsNull(row) {
			return numbers, false
		}
		numbers[axis] = component(cells.Columns[i], row, axis)
	}
	return numbers, columns != nil
}

// component returns a cell's number, or one of its vector's from 0.
func component(column *data.Column, row, n int) float64 {
	switch vector := column.Value(row).(type) {
	case []float32:
		return float64(vector[n])
	case []float64:
		return vector[n]
	}
	return column.Float(row)
}
