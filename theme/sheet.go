package theme

import (
	"image"
	"image/draw"

	"gioui.org/op/paint"
)

// sheet holds many stamps in one texture. A frame should use few: in Mesa 22's llvmpipe the engine's thread
// searches their list for all that it binds, without a lock, and the longer that takes, the likelier the list is to change under it.
type sheet struct {
	pixels  *image.RGBA
	last    image.Rectangle // the latest stamp, as tall as its row
	picture paint.ImageOp
	changed int // the frame that picture was made in
	shown   int // pixels, in this frame
}

// add finds room for a picture, in rows. The next frame to be drawn has it.
func (s *sheet) add(picture *image.RGBA, frame int) (corner image.Point, fits bool) {
	if s == nil {
		return corner, false
	}
	place := picture.Rect.Add(image.Pt(s.last.Max.X, s.last.Min.Y))
	if place.Max.X > s.pixels.Rect.Max.X {
		place = picture.Rect.Add(image.Pt(0, s.last.Max.Y))
	}
	if !place.In(s.pixels.Rect) {
		return corner, false
	}
	draw.Draw(s.pixels, place, picture, image.Point{}, draw.Src)
	if place.Max.Y = max(place.Max.Y, s.last.Max.Y); s.last.Empty() || s.changed != frame {
		s.picture, s.changed = crisp(s.pixels), frame // Gio reads each picture once, as it draws the frame
	}
	s.last = place
	return place.Min, true
}

// dropStamps forgets those that the last frame did not show, and those on sheets that it hardly used.
func (th *Theme) dropStamps() {
	for look, s := range th.stamps {
		if s.frame != th.frame || s.sheet != nil && s.sheet != th.sheet && 4*s.sheet.shown < area(s.sheet.pixels.Rect) {
			delete(th.stamps, look)
		}
	}
	for _, s := range th.stamps {
		if s.sheet != nil {
			s.sheet.shown = 0
		}
	}
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
