package rank

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"runtime"
	"slices"
	"time"

	"vitrine/engine/cluster"
	"vitrine/engine/layer"
	"vitrine/internal/mpi"
)

// Timing is what `--bench` prints: the median time, and the sum of the picture's bytes.
type Timing struct {
	Took   time.Duration
	Result int
}

// benchLayer covers the frame or, as a quarter, steps along its diagonal with the rank.
func benchLayer(size image.Point, quarter bool, rank, ranks int) *layer.Layer {
	box := image.Rectangle{Max: size}
	if quarter {
		box = image.Rectangle{Max: size.Div(2)}.Add(size.Div(2).Mul(rank).Div(max(ranks-1, 1)))
	}
	l := &layer.Layer{Size: size}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := l.Cover(box.Min.X, y, box.Dx())
		for i := range row {
			x := float32(box.Min.X + i)
			alpha := 0.3 + 0.2*float32(math.Sin(0.01*float64(x)+0.02*float64(y)+float64(rank)))
			row[i] = layer.Pixel{
				R: layer.HalfOf(alpha * x / float32(size.X)), G: layer.HalfOf(alpha * float32(y) / float32(size.Y)),
				B: layer.HalfOf(alpha / float32(rank+1)), Through: layer.HalfOf(1 - alpha),
			}
		}
	}
	return l
}

func benchComposite(world *mpi.Comm, workload string, out io.Writer) error {
	const runs = 15
	if workload != "composite-full" && workload != "composite-quarter" {
		return fmt.Errorf("there is no workload %q", workload)
	}
	size, order := image.Pt(1920, 1080), make([]int, world.Size())
	for i := range order {
		order[i] = i
	}
	own, picture := benchLayer(size, workload == "composite-quarter", world.Rank(), world.Size()), image.NewRGBA(image.Rectangle{Max: size})
	compositor, times := cluster.NewCompositor(world, runtime.NumCPU()/world.Size()), make([]time.Duration, runs)
	for i := range times {
		world.Barrier()
		start := time.Now()
		compositor.Composite(own, order, picture)
		times[i] = time.Since(start)
	}
	if world.Rank() != 0 {
		return nil
	}
	slices.Sort(times)
	timing := Timing{Took: times[runs/2]}
	for _, value := range picture.Pix {
		timing.Result += int(value)
	}
	return json.NewEncoder(out).Encode(timing)
}
