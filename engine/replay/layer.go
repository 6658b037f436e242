package replay

import (
	"context"
	"errors"

	"vitrine/engine"
	"vitrine/internal/progress"
)

// layerKind is what a layer knows of each pixel.
type layerKind int

const (
	lastWriters layerKind = iota
	strokeCounts
	layerKinds
)

// layer holds a number for each pixel, as of some count of strokes.
type layer struct {
	values  *engine.Buffer
	settled *engine.Buffer
	count   int
	valid   bool
}

func (y *layer) release() {
	y.values.Release()
	y.settled.Release()
	*y = layer{}
}

// keyframes holds a layer's values after every so many strokes.
type keyframes struct {
	spacing int
	frames  []*engine.Buffer
}

func (k *keyframes) release() {
	for _, frame := range k.frames {
		frame.Release()
	}
	*k = keyframes{}
}

// Prepare makes the keyframes that a view needs to seek quickly. Without them a canvas is just as exact.
func (l *Log) Prepare(ctx context.Context, view View) error {
	kind, total := view.layer(), l.Events.Len()
	if l.keyframes[kind].spacing > 0 {
		return nil
	}
	// Closer keyframes would take longer to copy than the strokes between them to apply.
	made := keyframes{spacing: max(total/(l.KeyframeBudget/(4*l.pixelCount)+1)+1, l.pixelCount/8)}
	var scratch layer
	defer scratch.release()
	for count := made.spacing; count <= total; count += made.spacing {
		frame, err := l.dev.NewBuffer(4 * l.pixelCount)
		if errors.Is(err, engine.ErrOutOfMemory) {
			made.release() // seeking is then slow, but works
			return nil
		}
		made.frames = append(made.frames, frame)
		if err == nil {
			err = l.seek(ctx, kind, &scratch, count)
		}
		if err == nil {
			err = scratch.values.CopyTo(frame.Range)
		}
		if err != nil {
			made.release()
			return err
		}
		progress.Report(ctx, float64(count)/float64(total))
	}
	l.keyframes[kind] = made
	return nil
}

// seek brings a layer to a count of strokes, from where it is or from a keyframe, whichever is nearer.
func (l *Log) seek(ctx context.Context, kind layerKind, y *layer, count int) error {
	if err := l.dev.Reserve(&y.values, 4*l.pixelCount); err != nil {
		return err
	}
	keys, key := l.keyframes[kind], 0
	if keys.spacing > 0 {
		key = min(count/keys.spacing, len(keys.frames))
	}
	from, usable := y.count, y.valid && y.count <= count && key*keys.spacing-y.count <= l.pixelCount/8
	y.valid = false // until the last piece is done
	var err error
	switch {
	case usable:
	case key > 0 && !l.dev.Info.Software:
		from, err = key*keys.spacing, l.overPixels(ctx, "copy.comp", engine.Args{"Keyframe": keys.frames[key-1], "Layer": y.values})
	case key > 0:
		from, err = key*keys.spacing, keys.frames[key-1].CopyTo(y.values.Range)
	default:
		from, err = 0, y.values.Fill(0)
	}
	if err != nil {
		return err
	}
	if kind == lastWriters {
		err = l.findWriters(ctx, y, from, count)
	} else {
		err = l.overStrokes(ctx, "count.comp", "", from, count, engine.Args{"Layer": y.values})
	}
	if err == nil {
		y.count, y.valid = count, true
	}
	return err
}

// firstPhase is a variable for tests to lower.
var firstPhase = 1 << 18

// findWriters goes backward in growing phases. A pixel that one phase settles costs the next no atomic, which
// tames pixels that are fought over; and once most are settled, a stroke costs only a look at a small mask.
func (l *Log) findWriters(ctx context.Context, y *layer, from, to int) error {
	for end, size := to, firstPhase; end > from; end, size = end-size, max(to-end+size, min(4*size, l.pixelCount)) {
		args, flag := engine.Args{"Layer": y.values}, ""
		if to-end >= 2*l.pixelCount {
			if err := l.markSettled(ctx, y, end); err != nil {
				return err
			}
			args["Settled"], flag = y.settled, "SKIP_SETTLED"
		}
		if err := l.overStrokes(ctx, "last_writer.comp", flag, max(from, end-size), end, args); err != nil {
			return err
		}
	}
	return nil
}

func (l *Log) markSettled(ctx context.Context, y *layer, earlier int) error {
	const pixelsPerWord = 32 * 32
	words := engine.Groups(l.pixelCount, pixelsPerWord)
	s, err := l.shader("settle.comp", "", 1)
	if err == nil {
		err = l.dev.Reserve(&y.settled, 4+4*words)
	}
	if err == nil {
		err = y.settled.Slice(0, 4).Fill(0)
	}
	if err != nil {
		return err
	}
	return l.dev.InPieces(ctx, &s.pace, words, func(first, count int) error {
		return s.Dispatch(count, 1, 1, engine.Args{
			"Layer": y.values, "Settled": y.settled, "pixelCount": uint32(l.pixelCount), "earlier": uint32(earlier), "firstWord": uint32(first),
		})
	})
}
