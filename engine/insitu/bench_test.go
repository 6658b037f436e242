package insitu_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"vitrine/engine/data"
	"vitrine/engine/insitu"
)

// BenchmarkPublish takes turns at publishing and at copying the same bytes within the heap, and reports the ratio of their medians.
func BenchmarkPublish(b *testing.B) {
	type body struct {
		x, y, z float32
		_       [4]float32
		mass    float32
	}
	for _, size := range []int{64 << 10, 1 << 20, 16 << 20, 256 << 20} {
		raw := slices.Repeat([]byte{1}, size)
		values, bodies := data.View[float32](raw), data.View[body](raw)
		dims, n := [3]int{32, 32, len(values) / 1024}, len(values)/4
		member := func(field func(*body) *float32) insitu.Array { return insitu.Member(bodies, field) }
		grid := insitu.Grid{Dims: dims, Blocks: []insitu.Block{{Dims: dims, Values: insitu.Values(values)}}}
		columns := insitu.Particles{Count: n, X: insitu.Values(values), Y: insitu.Values(values[n:]), Z: insitu.Values(values[2*n:]), Mass: insitu.Values(values[3*n:])}
		structs := insitu.Particles{
			Count: len(bodies), X: member(func(b *body) *float32 { return &b.x }), Y: member(func(b *body) *float32 { return &b.y }),
			Z: member(func(b *body) *float32 { return &b.z }), Mass: member(func(b *body) *float32 { return &b.mass }),
		}
		for _, layout := range []struct {
			name    string
			publish func(*insitu.Simulation, int) error
		}{
			{"grid", func(s *insitu.Simulation, step int) error { return s.PublishGrid(step, 0, grid) }},
			{"columns", func(s *insitu.Simulation, step int) error { return s.PublishParticles(step, 0, columns) }},
			{"structs", func(s *insitu.Simulation, step int) error { return s.PublishParticles(step, 0, structs) }},
		} {
			b.Run(fmt.Sprintf("%s/%dKiB", layout.name, size>>10), func(b *testing.B) {
				s, name := open(b, 1)
				must(b, layout.publish(s, 0))
				taker, twin := attach(b, name), slices.Clone(raw)
				var copying, publishing []time.Duration
				for step := 1; b.Loop(); step++ {
					taker.Ask(1)
					start := time.Now()
					copy(twin, raw)
					between := time.Now()
					must(b, layout.publish(s, step))
					copying, publishing = append(copying, between.Sub(start)), append(publishing, time.Since(between))
					if taker.Given() == 0 {
						b.Fatal("nothing was given")
					}
				}
				first := publishing[0]
				slices.Sort(copying)
				slices.Sort(publishing)
				copied, published := float64(copying[b.N/2]), float64(publishing[b.N/2])
				b.ReportMetric(published, "ns/op")
				b.ReportMetric(published/copied, "copies")
				b.ReportMetric(float64(first)/copied, "copies-first")
			})
		}
	}
}

// BenchmarkSkippedStep is the cost of a step that no renderer has asked for.
func BenchmarkSkippedStep(b *testing.B) {
	s, _ := open(b, 1)
	particles := line(make([]float32, 1000)...)
	for step := 0; b.Loop(); step++ {
		must(b, s.Steer(nil))
		must(b, s.PublishParticles(step, 0, particles))
	}
}
