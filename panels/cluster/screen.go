package cluster

import (
	"context"
	"image"
	"slices"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/internal/host"
	"vitrine/panels"
)

// screen holds the latest frame as a texture. Of its two sheets, one is shown while the other is filled.
type screen struct {
	scope   *panels.Scope
	spare   chan *sheet
	front   *sheet
	retired []*sheet // spare again once the panel is laid out, so that one that is hidden takes no frames
	flipped []byte   // belongs to the engine's thread
}

type sheet struct {
	target *engine.Target
	frame  *link.Frame
	of     *attempt
}

func newScreen(scope *panels.Scope) *screen {
	s := &screen{scope: scope, spare: make(chan *sheet, 2)}
	for range cap(s.spare) {
		one := &sheet{}
		s.spare <- one
		scope.OnEnd(func() { one.target.Release() })
	}
	return s
}

func (s *screen) giveBack(one *sheet) {
	if one != nil {
		s.spare <- one
	}
}

// show uploads a frame, off the interface's goroutine.
func (s *screen) show(ctx context.Context, one *sheet, frame *link.Frame, of *attempt) error {
	picture := frame.Picture
	err := s.scope.GPU().Do(ctx, func(_ context.Context, dev *engine.Device) error {
		if err := dev.Retarget(&one.target, engine.TargetDesc{Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}); err != nil {
			return err
		}
		s.flipped = slices.Grow(s.flipped[:0], len(picture.Pix))
		for y := picture.Rect.Dy() - 1; y >= 0; y-- { // a target's first row is its bottom one
			s.flipped = append(s.flipped, picture.Pix[y*picture.Stride:][:picture.Stride]...)
		}
		if err := one.target.Color.Write(s.flipped); err != nil {
			return err
		}
		return dev.Finish()
	})
	if err == nil {
		s.scope.Post(func() {
			if one.frame, one.of = frame, of; s.front != nil {
				s.retired = append(s.retired, s.front)
			}
			s.front = one
		})
	}
	return err
}

// draw shows the latest frame in a part of the panel.
func (s *screen) draw(env *panels.Env, r image.Rectangle) {
	for _, one := range s.retired {
		s.giveBack(one)
	}
	if s.retired = nil; s.front != nil {
		window, target := env.Frame(), s.front.target
		window.Pictures = append(window.Pictures, host.Picture{Image: host.Image{Texture: target.Color.Name()}, Place: r.Add(env.Origin)})
	}
}

// frameOf returns the frame that draw would show, if it is an attempt's.
func (s *screen) frameOf(a *attempt) *link.Frame {
	if s.front == nil || s.front.of != a {
		return nil
	}
	return s.front.frame
}
