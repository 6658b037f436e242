package marks

import (
	"context"

	"vitrine/engine"
	"vitrine/engine/query"
)

// The work groups of rows.glsl and pixels.glsl.
const rowGroup, tile = 64, 16

type shader struct {
	*engine.Program
	pace engine.Pace
}

// shaderKey names a shader among the things that a device keeps.
type shaderKey string

func shaderOf(dev *engine.Device, name string) (*shader, error) {
	return engine.Once(dev, shaderKey(name), func() (*shader, error) {
		program, err := dev.Program(engine.ProgramDesc{Compute: "marks/" + name})
		return &shader{Program: program}, err
	})
}

// overRows runs a shader on one in every so many rows of a table of up to six 32-bit columns.
func overRows(ctx context.Context, dev *engine.Device, name string, table *query.Table, every int, args engine.Args) error {
	s, err := shaderOf(dev, name)
	if err != nil {
		return err
	}
	s.pace.Least, s.pace.Most = 16*rowGroup, rowGroup*dev.Limits.Groups
	var columns [][]query.Chunk
	for _, column := range table.Names() {
		chunks, err := table.Chunks(column)
		if err != nil {
			return err
		}
		columns = append(columns, chunks)
	}
	for n, chunk := range columns[0] {
		var starts [6]int
		for i, chunks := range columns {
			starts[i] = chunks[n].Starts[0]
		}
		args["Rows"], args["starts"], args["every"] = chunk.Buffer, starts, every
		err := dev.InPieces(ctx, &s.pace, engine.Groups(chunk.Rows, every), func(first, count int) error {
			args["first"], args["count"] = first, count
			return s.Dispatch(engine.Groups(count, rowGroup), 1, 1, args)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func overPixels(ctx context.Context, dev *engine.Device, name string, target *engine.Target, args engine.Args) error {
	s, err := shaderOf(dev, name)
	if err != nil {
		return err
	}
	s.pace.Least = 4 * tile
	args["target"] = target.Color
	return dev.InPieces(ctx, &s.pace, target.Height, func(first, count int) error {
		args["firstRow"], args["endRow"] = first, first+count
		return s.Dispatch(engine.Groups(target.Width, tile), engine.Groups(count, tile), 1, args)
	})
}
