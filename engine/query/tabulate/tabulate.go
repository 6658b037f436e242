// Package tabulate makes tables of the datasets that are none: voxels, events and particles.
package tabulate

import (
	"context"
	"errors"
	"fmt"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/replay"
	"vitrine/engine/volume"
)

// Add uploads a dataset of any kind, of a volume one frame, and puts it in the session under name.
// Use Voxels and Events for what is on the GPU already.
func Add(ctx context.Context, dev *engine.Device, session *query.Session, name string, dataset data.Dataset, frame int) (*query.Table, error) {
	var rows query.Borrowed
	switch dataset := dataset.(type) {
	case *data.Table:
		return session.Add(ctx, name, dataset)
	case *data.Particles:
		table, err := Particles(dataset)
		if err != nil {
			return nil, err
		}
		return session.Add(ctx, name, table)
	case *data.Volume:
		uploaded, err := volume.Upload(ctx, dev, dataset, frame)
		if err != nil {
			return nil, err
		}
		if rows, err = Voxels(uploaded); err != nil {
			uploaded.Release()
			return nil, err
		}
		rows.Release = uploaded.Release
	case *data.Events:
		log, err := replay.Upload(ctx, dev, dataset)
		if err != nil {
			return nil, err
		}
		if rows, err = Events(ctx, dev, log); err != nil {
			log.Release()
			return nil, err
		}
		releaseTimes := rows.Release
		rows.Release = func() { releaseTimes(); log.Release() }
	default:
		return nil, errNoRows
	}
	return Put(session, name, rows)
}

var errNoRows = errors.New("a running simulation has no rows here; open a snapshot of it")

// Put makes a table of borrowed rows, under name.
func Put(session *query.Session, name string, rows query.Borrowed) (*query.Table, error) {
	table, err := session.Borrow(rows)
	if err == nil {
		session.Put(name, table)
	}
	return table, err
}

// Particles lists a snapshot's bodies as x, y, z, vx, vy, vz, mass, species and, if they have one, id.
func Particles(p *data.Particles) (*data.Table, error) {
	if len(p.All) == 0 {
		return nil, errNoRows
	}
	var columns []*data.Column
	var numbers [7][]float32
	for i, name := range []string{"x", "y", "z", "vx", "vy", "vz", "mass"} {
		columns = append(columns, data.NewColumn(name, data.ColumnType{Base: data.ColFloat32}, len(p.All)))
		numbers[i] = data.View[float32](columns[i].Data)
	}
	species := data.NewColumn("species", data.ColumnType{Base: data.ColText}, len(p.All))
	for s := range data.SpeciesCount {
		species.Dict = append(species.Dict, s.String())
	}
	if p.HaloName != "" {
		species.Dict[data.Halo] = p.HaloName
	}
	codes := data.View[uint32](species.Data)
	for row, one := range p.All {
		for axis := range 3 {
			numbers[axis][row], numbers[3+axis][row] = one.Position[axis], one.Velocity[axis]
		}
		numbers[6][row], codes[row] = one.Mass, uint32(one.Species)
	}
	if columns = append(columns, species); p.IDs != nil {
		columns = append(columns, data.ColumnOf("id", p.IDs))
	}
	return data.NewTable(columns...), nil
}

// long spells an integer as a shader holds one of 64 bits.
func long(n int64) string { return fmt.Sprintf("uvec2(%du, %du)", uint32(n), uint32(n>>32)) }

func integer(name, glsl string, least, most int) query.Formula {
	return query.Formula{Name: name, Type: data.ColumnType{Base: data.ColInt32}, GLSL: glsl, Least: int64(least), Most: int64(most)}
}

// narrowed gives a formula that yields 64 bits the form that its bounds ask for.
func narrowed(f query.Formula) query.Formula {
	if int64(int32(f.Least)) == f.Least && int64(int32(f.Most)) == f.Most {
		f.GLSL = "int(" + f.GLSL + ".x)"
	}
	return f
}
