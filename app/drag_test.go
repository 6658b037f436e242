package app_test

import (
	"image"
	"os"
	"slices"
	"testing"
	"time"

	"gioui.org/io/pointer"

	"vitrine/app/apptest"
	"vitrine/internal/host"
	"vitrine/internal/parallel"
)

const scan = "/usr/share/mricron/templates/ch2better.nii.gz"

// BenchmarkDrag times a move of the mouse until the whole window is drawn with the new 3D picture in it.
func BenchmarkDrag(b *testing.B) {
	for name, path := range map[string]string{"head": "example:head", "scan": scan} {
		for _, control := range []string{"Level", "3D viewport", "Volume rendering", "Maximum intensity"} {
			b.Run(name+"/"+control, func(b *testing.B) {
				u, dragged := startOn(b, path), "3D viewport"
				if control == "Level" {
					dragged = control
				} else if control != dragged {
					u.Click("Rendering", control)
				}
				timeDrag(b, u, u.At(dragged, 0.4, 0.5), 5, "3D viewport")
			})
		}
	}
}

// BenchmarkLinkedDrag is BenchmarkDrag for a view that follows a control in another panel.
func BenchmarkLinkedDrag(b *testing.B) {
	for _, c := range []struct {
		name, path, layout, control, view string
		start                             float64
	}{
		{"orbit", "example:connectome", "", "points viewport", "points viewport", 0.1},
		{"brush", "example:connectome", "", "Heatmap cells", "points viewport", 0.1},
		{"filter", "example:connectome", "", "pre.position x", "points viewport", 0.1},
		{"voxels", "example:head", "Volume: with a query", "Heatmap cells", "slice-axial viewport", 0.1},
		{"scan", scan, "Volume: with a query", "Heatmap cells", "slice-axial viewport", 0.5}, // its lower bins are empty
		{"events", "example:canvas", "Events: with a query", "Heatmap cells", "replay viewport", 0.1},
	} {
		b.Run(c.name, func(b *testing.B) {
			u := startOn(b, c.path)
			if c.layout != "" {
				u.Click("Panels", c.layout)
			}
			timeDrag(b, u, u.At(c.control, c.start, 0.5), 28, c.view)
		})
	}
}

func startOn(b *testing.B, path string) *apptest.User {
	if _, err := os.Stat(path); err != nil && path == scan {
		b.Skip(err)
	}
	return apptest.Start(b, path)
}

// timeDrag moves the mouse in steps of so many pixels, and back to the first after about 100.
func timeDrag(b *testing.B, u *apptest.User, start image.Point, step int, view string) {
	place := u.Find(view)
	texture := func() uint32 {
		pictures := u.Screen.Frame().Pictures
		return pictures[slices.IndexFunc(pictures, func(p host.Picture) bool { return p.Place == place })].Texture
	}
	u.Screen.Move(start, 0)
	u.Screen.Button(pointer.ButtonPrimary, true, 0)
	timeFrames(b, u, func(n int) {
		before := texture()
		u.Screen.Move(start.Add(image.Pt(step+n%(100/step)*step, 0)), 0)
		u.WaitUntil("the picture is new", func() bool { return texture() != before })
	})
}

// timeFrames times a change, and the drawing of the window after it.
func timeFrames(b *testing.B, u *apptest.User, change func(n int)) {
	var times []time.Duration
	busy := parallel.ProcessorTime()
	for b.Loop() {
		began := time.Now()
		change(len(times))
		u.Look("drag")
		times = append(times, time.Since(began))
	}
	b.ReportMetric((parallel.ProcessorTime()-busy).Seconds()*1e3/float64(len(times)), "cpu-ms")
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1e3, "p95-ms")
}

// BenchmarkLayout times the interface's own work for one frame, without drawing it.
func BenchmarkLayout(b *testing.B) {
	for _, example := range []string{"head", "connectome", "canvas"} {
		b.Run(example, func(b *testing.B) {
			u := apptest.Start(b, "example:"+example)
			b.ReportAllocs()
			for b.Loop() {
				_ = u.Screen.RunUntil(b.Context(), func() bool { return true })
			}
		})
	}
}

// BenchmarkDraw times drawing one frame of the whole window, as it is laid out.
func BenchmarkDraw(b *testing.B) {
	for _, example := range []string{"head", "connectome", "canvas"} {
		b.Run(example, func(b *testing.B) {
			timeFrames(b, apptest.Start(b, "example:"+example), func(int) {})
		})
	}
}
