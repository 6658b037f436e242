package replay

import (
	"image"
	"testing"

	"vitrine/engine"
	"vitrine/engine/enginetest"
	"vitrine/internal/parallel"
)

// BenchmarkCanvas times the parts of showing 2 million strokes on 2000×2000 pixels.
func BenchmarkCanvas(b *testing.B) {
	dev, events := enginetest.Device(b), randomEvents(1, image.Rect(0, 0, 2000, 2000), 2_000_000, 0, false)
	log, err := Upload(b.Context(), dev, events)
	if err != nil {
		b.Fatal(err)
	}
	target, err := dev.NewTarget(engine.TargetDesc{Width: 700, Height: 700})
	if err != nil {
		b.Fatal(err)
	}
	canvas := log.NewCanvas()
	run := func(name string, work func() error) {
		const runs = 5
		err, before := work(), parallel.ProcessorTime()
		for i := 0; err == nil && i < runs*b.N; i++ {
			err = work()
		}
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric((parallel.ProcessorTime()-before).Seconds()*1000/float64(runs*b.N), name+"-cpu-ms")
	}
	for _, view := range Views {
		run(string(view), func() error {
			canvas.Forget()
			return canvas.Seek(b.Context(), events.End(), view)
		})
	}
	run("empty", func() error {
		canvas.Forget()
		return canvas.Seek(b.Context(), events.Start, Colors)
	})
	run("draw", func() error { return canvas.Draw(b.Context(), target, Window{Width: 2000}) })
}
