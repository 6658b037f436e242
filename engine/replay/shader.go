package replay

import (
	"context"
	"slices"

	"vitrine/engine"
)

const (
	groupSize    = 256
	quadsEach    = 2 // of four strokes, for each invocation
	groupStrokes = groupSize * quadsEach * 4
)

// shader is a program, and how much of its work makes a piece.
type shader struct {
	*engine.Program
	pace engine.Pace
}

// shader compiles a file of glsl/replay once, with a flag defined if one is given.
// A work group covers perGroup items.
func (l *Log) shader(file, flag string, perGroup int) (*shader, error) {
	if s := l.shaders[file+flag]; s != nil {
		return s, nil
	}
	defines := map[string]any{"GROUP": groupSize, "QUADS": quadsEach}
	if flag != "" {
		defines[flag] = 1
	}
	program, err := l.dev.Program(engine.ProgramDesc{Compute: "replay/" + file, Defines: defines})
	if err != nil {
		return nil, err
	}
	groups := max(l.dev.Limits.Groups-1, 1) // one more may be needed where a span starts inside a quad
	s := &shader{program, engine.Pace{Least: perGroup * min(groups, 32), Most: perGroup * groups}}
	l.shaders[file+flag] = s
	return s, nil
}

// overStrokes runs a shader that includes strokes.glsl on the strokes from one count to another, the latest first.
func (l *Log) overStrokes(ctx context.Context, file, flag string, from, to int, args engine.Args) error {
	s, err := l.shader(file, flag, groupStrokes)
	if err != nil {
		return err
	}
	for _, c := range slices.Backward(l.chunks) {
		first, end := max(from-c.first, 0), min(to-c.first, c.count)
		err := l.dev.InPieces(ctx, &s.pace, end-first, func(done, count int) error {
			start := end - done - count
			args["Pixels"], args["Colors"], args["chunkStart"], args["span"] = c.pixels, c.colors, uint32(c.first), [2]uint32{uint32(start), uint32(end - done)}
			return s.Dispatch(engine.Groups(count+start%4, groupStrokes), 1, 1, args)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// overPixels runs a shader that includes pixels.glsl on the whole canvas.
func (l *Log) overPixels(ctx context.Context, file string, args engine.Args) error {
	s, err := l.shader(file, "", groupSize)
	if err != nil {
		return err
	}
	return l.dev.InPieces(ctx, &s.pace, l.pixelCount, func(first, count int) error {
		args["span"] = [2]uint32{uint32(first), uint32(first + count)}
		return s.Dispatch(engine.Groups(count, groupSize), 1, 1, args)
	})
}
