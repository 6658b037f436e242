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

// BenchmarkDrag times a move of the mouse until the whole window is drawn with the new 3D picture in it.
func BenchmarkDrag(b *testing.B) {
	for name, path := range map[string]string{"head": "example:head", "scan": "/usr/share/mricron/templates/ch2better.nii.gz"} {
		for _, control := range []string{"Level", "3D viewport", "Volume rendering", "Maximum intensity"} {
			b.Run(name+"/"+control, func(b *testing.B) {
				if _, err := os.Stat(path); err != nil && name == "scan" {
					b.Skip(err)
				}
				u := apptest.Start(b, path)
				if control == "Level" || control == "3D viewport" {
					benchmarkDrag(b, u, control)
					return
				}
				u.Click("Rendering", control)
				benchmarkDrag(b, u, "3D viewport")
			})
		}
	}
}

func benchmarkDrag(b *testing.B, u *apptest.User, control string) {
	view, start := u.Find("3D viewport"), u.At(control, 0.4, 0.5)
	texture := func() uint32 {
		pictures := u.Screen.Frame().Pictures
		return pictures[slices.IndexFunc(pictures, func(p host.Picture) bool { return p.Place == view })].Texture
	}
	u.Screen.Move(start, 0)
	u.Screen.Button(pointer.ButtonPrimary, true, 0)
	before := texture()
	timeMoves(b, u, start, func() {
		u.WaitUntil("the picture is new", func() bool { return texture() != before })
		before = texture()
	})
}

func timeMoves(b *testing.B, u *apptest.User, start image.Point, wait func()) {
	timeMovesBy(b, u, start, 5, wait)
}

// timeMovesBy moves the mouse in steps of so many pixels, and back to the first after about 100.
func timeMovesBy(b *testing.B, u *apptest.User, start image.Point, step int, wait func()) {
	var times []time.Duration
	busy := parallel.ProcessorTime()
	for b.Loop() {
		began := time.Now()
		u.Screen.Move(start.Add(image.Pt(step+len(times)%(100/step)*step, 0)), 0)
		wait()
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
