package app_test

import (
	"slices"
	"testing"

	"gioui.org/io/pointer"

	"vitrine/app/apptest"
	"vitrine/internal/host"
)

// BenchmarkLinkedDrag times a move of the mouse until the whole window is drawn with the linked view's new picture in it.
func BenchmarkLinkedDrag(b *testing.B) {
	for _, c := range []struct{ name, path, layout, control, view string }{
		{"orbit", "example:connectome", "", "points viewport", "points viewport"},
		{"brush", "example:connectome", "", "Heatmap cells", "points viewport"},
		{"filter", "example:connectome", "", "pre.position x", "points viewport"},
		{"voxels", "example:head", "Volume: with a query", "Heatmap cells", "slice-axial viewport"},
		{"events", "example:canvas", "Events: with a query", "Heatmap cells", "replay viewport"},
	} {
		b.Run(c.name, func(b *testing.B) {
			u := apptest.Start(b, c.path)
			if c.layout != "" {
				u.Click("Panels", c.layout)
			}
			view, start := u.Find(c.view), u.At(c.control, 0.1, 0.5)
			texture := func() uint32 {
				pictures := u.Screen.Frame().Pictures
				return pictures[slices.IndexFunc(pictures, func(p host.Picture) bool { return p.Place == view })].Texture
			}
			u.Screen.Move(start, 0)
			u.Screen.Button(pointer.ButtonPrimary, true, 0)
			before := texture()
			timeMovesBy(b, u, start, 28, func() {
				u.WaitUntil("the picture is new", func() bool { return texture() != before })
				before = texture()
			})
		})
	}
}
