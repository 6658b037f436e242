package session_test

import (
	"flag"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/assets/examples"
	"vitrine/engine"
	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/engine/nbody"
	"vitrine/engine/particles"
	"vitrine/internal/mpi"
)

// These give the figures of docs/many-nodes.md. A frame is of a new step of example:galaxies, at 1920×1080.

var withTraffic = flag.Bool("traffic", false, "count what crosses between nodes, and compare that with its model")

var fullHD = image.Pt(1920, 1080)

// traffic is what goes between nodes for one frame.
type traffic struct{ messages, bytes float64 }

func (t traffic) String() string {
	return fmt.Sprintf("%.0f messages, %.1f MB", t.messages, t.bytes/1e6)
}

// counted has Open MPI's monitoring count a run's messages, those within collectives too, less the reports, which go by the clock.
func counted(t *testing.T, ranks, steps, count int, nodeOf func(rank int) int) (sum traffic) {
	folder := t.TempDir()
	launcher := fmt.Sprintf("#!/bin/bash\nexec mpirun --mca pml_monitoring_enable 1 --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename %s/r \"${@/ob1/ob1,monitoring}\"\n", folder)
	if err := os.WriteFile(filepath.Join(folder, "launch"), []byte(launcher), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv(mpi.LauncherVariable, filepath.Join(folder, "launch"))
	s, _ := launch(t, ranks, "--steps=0", fmt.Sprint("--particles=", count))
	start := time.Now()
	frameOf(t, s, link.View{Camera: s.About.Camera(16.0 / 9), Size: fullHD}, 0)
	for step := 1; step <= steps; step++ {
		s.Send(link.Command{Step: true})
		until(t, s, "its frame comes", func(*link.Status) bool { f := s.TakeFrame(); return f != nil && f.Step == step })
	}
	const reportsASecond = 5
	for rank := range ranks {
		if nodeOf(rank) != 0 {
			sum.messages -= reportsASecond * time.Since(start).Seconds()
		}
	}
	_ = s.Close()
	files, _ := filepath.Glob(folder + "/r.*")
	if len(files) != ranks {
		t.Fatalf("%d ranks have left their counts", len(files))
	}
	for _, file := range files {
		text, _ := os.ReadFile(file)
		for _, line := range regexp.MustCompile(`(?m)^E\t(\d+)\t(\d+)\t(\d+) bytes\t(\d+) msgs`).FindAllStringSubmatch(string(text), -1) {
			number := func(i int) int { n, _ := strconv.Atoi(line[i]); return n }
			if nodeOf(number(1)) != nodeOf(number(2)) {
				sum.bytes, sum.messages = sum.bytes+float64(number(3)), sum.messages+float64(number(4))
			}
		}
	}
	return sum
}

// frameWork is what a frame holds once it is cut into boxes, found by the real partition and renderer in one process.
type frameWork struct {
	ranks, nodes, cells float64
	splats, mostSplats  float64 // in all boxes, borrowed ones too, and in the fullest
	drawn, pixels, runs float64 // the pixels of the ranks' layers; those of the nodes', and their runs
}

func cutUp(t *testing.T, nodes, each, count int, software bool) frameWork {
	example, _ := examples.Open(t.Context(), "example:galaxies")
	plan, all, err := nbody.Prepare(t.Context(), example.(*data.Particles), nbody.Options{Count: count, Software: software})
	if err != nil {
		t.Fatal(err)
	}
	ranks, style := nodes*each, particles.Survey(all, software)
	var splats, sample []particles.Splat
	var points []mgl32.Vec3
	for i, radius := range particles.Radii(all.All) {
		s := particles.Splat{Position: all.All[i].Position, Radius: radius, Mass: all.All[i].Mass, Tag: particles.TagOf(i, all.All[i].Species)}
		if splats = append(splats, s); s.Tag.InSample(particles.SampleLimit(max(8192, 64*ranks), count)) {
			sample, points = append(sample, s), append(points, s.Position)
		}
	}
	tree, moment, boxes := cluster.NewTree(points, slices.Repeat([]int{each}, nodes)...), style.At(sample), make([][]particles.Splat, ranks)
	reach := moment.Reach()
	for _, s := range splats {
		for _, rank := range tree.Near(nil, s.Position, 1.02*s.Radius+reach[s.Tag.Species()]) {
			boxes[rank] = append(boxes[rank], s)
		}
	}
	dev, err := engine.Open(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	w := frameWork{ranks: float64(ranks), nodes: float64(nodes), cells: float64(plan.Mesh.Cells[0] * plan.Mesh.Cells[1] * plan.Mesh.Cells[2])}
	renderer, layers, blender := particles.NewRenderer(dev), make([]layer.Layer, each), &layer.Blender{}
	for rank, box := range boxes {
		scene := particles.Scene{Moment: moment, Camera: (&link.About{Bounds: style.Bounds}).Camera(16.0 / 9), Size: fullHD, Box: tree.Boxes[rank]}
		drawn := &layers[rank%each]
		if drawn.Reset(fullHD); renderer.Upload(t.Context(), box) != nil || renderer.Draw(t.Context(), &scene, drawn) != nil {
			t.Fatal("a box cannot be drawn")
		}
		w.splats, w.mostSplats, w.drawn = w.splats+float64(len(box)), max(w.mostSplats, float64(len(box))), w.drawn+float64(len(drawn.Pixels))
		if rank%each == each-1 {
			combined := layer.Layer{Size: fullHD}
			for y := range fullHD.Y {
				blender.Outline(layers, y, &combined)
			}
			w.pixels, w.runs = w.pixels+float64(len(combined.Pixels)), w.runs+float64(len(combined.Runs))
		}
	}
	return w
}

// model takes every splat and pixel to start on a node that has nothing to do with where it is going.
func (w frameWork) model() traffic {
	const barriers, trees, sums, exchanges = 8, 13, 2, 4
	n, rounds, strips := w.nodes, math.Ceil(math.Log2(w.nodes)), math.Floor(w.pixels/w.ranks/(1<<18))+1
	dealt := 32*w.splats + 8*w.pixels + 16*w.runs + 4*float64(fullHD.X*fullHD.Y) + 2*4*w.ranks*w.ranks
	toEachNode := 32*max(8192, 64*w.ranks) + 2*4*(w.cells+float64(fullHD.Y))
	return traffic{(barriers+2*sums)*n*rounds + trees*(n-1) + (exchanges+strips)*n*(n-1), dealt*(1-1/n) + toEachNode*(n-1)}
}

func TestTrafficAgainstItsModel(t *testing.T) {
	if !*withTraffic {
		t.Skip("it takes minutes; -traffic runs it")
	}
	const count, steps = 100_000, 3
	for _, shape := range [][2]int{{2, 2}, {2, 4}, {4, 4}, {8, 2}} {
		nodes, each := shape[0], shape[1]
		t.Run(fmt.Sprint(nodes, "x", each), func(t *testing.T) {
			aFrame := func(delegates int, nodeOf func(int) int) traffic {
				t.Setenv(mpi.DelegatesVariable, fmt.Sprint(delegates))
				start, all := counted(t, nodes*each, 0, count, nodeOf), counted(t, nodes*each, steps, count, nodeOf)
				return traffic{(all.messages - start.messages) / steps, (all.bytes - start.bytes) / steps}
			}
			direct, delegated := aFrame(1, func(rank int) int { return rank / each }), aFrame(nodes, func(rank int) int { return rank % nodes })
			model := cutUp(t, nodes, each, count, true).model()
			t.Logf("without delegates %v; with them %v; by the model %v", direct, delegated, model)
			if math.Abs(model.bytes/delegated.bytes-1) > 0.3 || math.Abs(model.messages/delegated.messages-1) > 0.3 {
				t.Error("the model is off by more than 30%")
			}
		})
	}
	t.Run("model", func(t *testing.T) {
		w := cutUp(t, 128, 8, 1_000_000, false)
		t.Logf("%+v: %v", w, w.model())
	})
}
