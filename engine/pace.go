package engine

import (
	"context"
	"time"

	"github.com/go-gl/gl/v4.3-core/gl"
)

// Finish waits until the GPU has done all that was submitted. A shared context can then see the results.
func (d *Device) Finish() error {
	gl.Finish()
	return check("waiting for the GPU")
}

// Yield belongs between the pieces of a long job, and returns the context's error.
// A software device finishes the piece, so that other contexts get a turn, and a Worker runs its urgent jobs.
func (d *Device) Yield(ctx context.Context) error {
	if d.Info.Software {
		gl.Finish()
	}
	if d.onYield != nil {
		d.onYield()
	}
	return ctx.Err()
}

// Pace learns how many items of one kind of work make a piece. Keep one for each kind.
type Pace struct {
	// Least is the size of the smallest piece. Every piece but the last is a multiple of it. 0 is 1.
	Least int
	// Most bounds a piece, as the limit on work groups may. 0 is no bound.
	Most int

	steps int // of Least
}

// pieceTime leaves room for a frame between two pieces, and is far below any driver's watchdog.
const pieceTime = 6 * time.Millisecond

// InPieces calls run on consecutive pieces of total items, each a few milliseconds' work, and yields between them.
func (d *Device) InPieces(ctx context.Context, pace *Pace, total int, run func(first, count int) error) error {
	least := max(pace.Least, 1)
	for first := 0; first < total; {
		if err := d.Yield(ctx); err != nil {
			return err
		}
		if pace.Most > 0 {
			pace.steps = min(pace.steps, pace.Most/least)
		}
		pace.steps = max(pace.steps, 1)
		count, start := min(pace.steps*least, total-first), time.Now()
		if err := run(first, count); err != nil {
			return err
		}
		// On a GPU, a job that fits one piece is not waited for, so that the next can queue behind it.
		if first += count; count < total || d.Info.Software {
			gl.Finish()
			pace.learn(Groups(count, least), time.Since(start))
		}
	}
	return nil
}

// learn moves by bounded factors, as one piece may be slow from compiling or quick from being empty.
func (p *Pace) learn(steps int, took time.Duration) {
	fitting := int(int64(steps) * int64(pieceTime) / int64(took+1))
	if steps < p.steps && took < pieceTime {
		return // a short last piece is mostly overhead
	}
	p.steps = min(max(fitting, p.steps/2), p.steps*8)
}
