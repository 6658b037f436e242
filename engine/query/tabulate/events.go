package tabulate

import (
	"context"
	"fmt"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/replay"
)

const strokeInputs = `layout(std430) restrict readonly buffer @Pixels { uint @pixels[]; };
layout(std430) restrict readonly buffer @Colors { uint @colors[]; };
layout(std430) restrict readonly buffer @Offsets { uint @offsets[]; };`

// Events describes a log's strokes as time, x, y and color, read where the replay has them.
// It uploads only the times that the log has left on the host; the result's Release frees those.
func Events(ctx context.Context, dev *engine.Device, log *replay.Log) (query.Borrowed, error) {
	events, bounds := log.Events, log.Events.Bounds
	colors := make([]string, len(events.Palette))
	for i, c := range events.Palette {
		colors[i] = fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B)
	}
	var uploaded []*engine.Buffer
	rows := query.Borrowed{GLSL: strokeInputs, Columns: []query.Formula{
		narrowed(query.Formula{
			Name: "time", Type: data.ColumnType{Base: data.ColTimestamp, Scale: 3}, Least: events.Start, Most: events.End(),
			GLSL: fmt.Sprintf("add(%s, uvec2(@offsets[INDEX], %s))", long(events.Start), wrapsBefore(events.Wraps, 0)),
		}),
		integer("x", fmt.Sprintf("int(@pixels[INDEX] %% %du) + %d", bounds.Dx(), bounds.Min.X), bounds.Min.X, bounds.Max.X-1),
		integer("y", fmt.Sprintf("int(@pixels[INDEX] / %du) + %d", bounds.Dx(), bounds.Min.Y), bounds.Min.Y, bounds.Max.Y-1),
		{
			Name: "color", Type: data.ColumnType{Base: data.ColText}, Dict: colors, Most: int64(len(colors) - 1),
			GLSL: "int(bitfieldExtract(@colors[INDEX / 2u], int(INDEX % 2u) * 16, 16))",
		},
	}, Release: func() {
		for _, buffer := range uploaded {
			buffer.Release()
		}
	}}
	for _, run := range log.Strokes() {
		if run.Offsets == nil {
			offsets, err := dev.NewBuffer(4 * run.Count)
			if uploaded = append(uploaded, offsets); err == nil {
				err = offsets.Stream(ctx, func(at int, piece []byte) { copy(piece, data.Bytes(events.Offsets[run.First:])[at:]) })
			}
			if run.Offsets = offsets; err != nil {
				rows.Release()
				return rows, err
			}
		}
		rows.Parts = append(rows.Parts, query.Part{Rows: run.Count, Args: engine.Args{"Pixels": run.Pixels, "Colors": run.Colors, "Offsets": run.Offsets}})
	}
	return rows, nil
}

// wrapsBefore is the GLSL of a binary search for how many wraps are at or before the row, above those already passed.
func wrapsBefore(wraps []int, passed int) string {
	if len(wraps) == 0 {
		return fmt.Sprint(passed, "u")
	}
	middle := len(wraps) / 2
	return fmt.Sprintf("(ROW < %du ? %s : %s)", wraps[middle], wrapsBefore(wraps[:middle], passed), wrapsBefore(wraps[middle+1:], passed+middle+1))
}
